// The words of the `write-fight` rule. In a fight, the initiator writes an object and the reverter undoes that write.
import type { Write } from '../../../shared/domain/facts';
import type { Episode } from '../../../shared/domain/model';
import type { Finding } from '../../../shared/domain/report';
import { differences, lowerMedian } from '../../../shared/lib/lists';

/** One write by the initiator, and the reverter's write that undoes it or, without bodies, is taken to. */
export interface Round {
  write: Write;
  revert: Write;
}

/** It is negative if the two writes went to API servers whose clocks differ by more than the delay. */
export const loggedDelay = ({ write, revert }: Round): number => revert.at - write.at;

/** A negative delay is not taken for zero, which would make writes that only happen to be close look like a reaction. */
export const revertDelay = (round: Round): number => Math.abs(loggedDelay(round));

export const medianDelay = (rounds: readonly Round[]): number => lowerMedian(rounds.map(revertDelay));

export const gapsBetweenRounds = (rounds: readonly Round[]): number[] =>
  differences(rounds.map(({ write }) => write.at));

/** The typical time from one round to the next. */
export const roundPeriod = (rounds: readonly Round[]): number => lowerMedian(gapsBetweenRounds(rounds));

/** An episode whose repetitions are rounds, with the initiator and then the reverter as its writers. */
export interface RoundsDetail {
  type: 'rounds';
  confidence: Finding['confidence'];
  flips: Finding['flips'];
  /** The subresources that the first round wrote to, which say something of the field even without bodies. */
  subresources?: string[];
  /** The rounds that only snapshots show, whose times are too coarse for a period or a delay. */
  inferredTimes?: number[];
  /** When snapshots first showed a fight that an audit log has too. */
  provenAt?: number;
}

/** The other episodes list all the writes that a reverter sent, and those of them that were refused as conflicts. */
export type FightDetail = RoundsDetail | { type: 'sent' | 'refused'; isOfStatus: boolean };

export const hasRounds = (episode: Episode<FightDetail>): episode is Episode<RoundsDetail> =>
  episode.detail.type === 'rounds';
