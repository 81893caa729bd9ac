// What a rule is. Each rule is a pure function from a cluster's model to findings, with its thresholds beside it.
import type { Write } from '../../shared/domain/facts';
import type { ClusterModel, Episode, Evidence, Operator, Subject } from '../../shared/domain/model';
import type { Finding } from '../../shared/domain/report';
import type { FieldLookup } from '../../shared/domain/writes/body-shapes';
import type { CandidateFilter } from '../../shared/domain/writes/candidate-filter';
import type { Writer } from '../../shared/domain/writes/writers';
import type { Span } from '../../shared/lib/time';

/** The numbers that users can change with `--config`. Their names appear in reports. */
export type RuleThresholds = Finding['rule']['thresholds'];

/** Answers that depend on the whole cluster. Both take an object key. */
export interface ObjectNaming {
  /** The object's name in reports, such as `deployments/openshift-dns/dns-operator`. */
  subjectName(object: string): string;
  /** The ClusterOperator that the object is or belongs to. */
  owningOperator(object: string): string | null;
}

/** The model of the window that is judged, with what most rules derive from it. */
export interface RuleContext extends ClusterModel, ObjectNaming {
  /** The last observation in the window, never the wall clock. */
  now: number | null;
  /** Trouble is expected up to this time. It is Infinity during a young install, and 0 if nothing dates the install. */
  installEnd: number;
  /** The cluster update that is running, if any, with its start and how long it has run. */
  update: { target: string; from: number | null; age: number | null } | null;
  /** The subjects of one resource, such as `NODES`. */
  listSubjects(resource: string): Subject[];
  /** Whether the object still exists, as far as the data shows. */
  isCurrent(subject: Subject): boolean;
}

export interface Command {
  text: string;
  /** What it prints. If a must-gather has that, the next step names the file instead. */
  shows?: { object: string; part: 'object' | 'logs' };
}

export type DraftNextStep = { advice: string; command: Command };

export interface DraftCondition extends Omit<NonNullable<Finding['condition']>, 'from' | 'to'> {
  from: number | null;
  to: number | null;
}

export type LabelledFact = NonNullable<Finding['facts']>[number];

type OptionalFindingField =
  | 'ongoing'
  | 'severity'
  | 'confidence'
  | 'actors'
  | 'count'
  | 'reasons'
  | 'conditions'
  | 'flips'
  | 'remedies'
  | 'needs';

/** A finding as a rule gives it. Unless it or its rule says otherwise, it is a proven warning about one occurrence. */
export interface DraftFinding
  extends Pick<Finding, 'object' | 'title' | 'summary'>, Partial<Pick<Finding, OptionalFindingField>> {
  /** Null where the data has no times. */
  from: number | null;
  to: number | null;
  /**
   * What the summary says, caveats included, most telling first. They neither name the object nor repeat another field.
   * `false` stands for one that does not apply. Give at most three, since the install and a deletion may add one each.
   */
  facts: [LabelledFact, ...(LabelledFact | false)[]];
  /** The state at fault. Its message can tie the finding to other objects. */
  condition?: DraftCondition;
  nextStep: DraftNextStep;
  evidence: Evidence[];
}

/** An episode as a scan gives it: the caller knows the rule and the object, and samples the evidence. */
export interface DraftEpisode<Detail> extends Pick<Episode<Detail>, 'writers' | 'times' | 'durations' | 'detail'> {
  /** The writes of each repetition, from the one that begins it to the one that ends it. Empty if none is to be cited. */
  repetitions: (readonly Write[])[];
}

/** What a scan is told when it gets only a part of a busy object's writes. */
export interface ScanPart {
  /** The repetitions that begin in this span count. The writes around it are there to be compared with. */
  span: Span;
  /** The writers of the rule's episodes in the earlier parts, in their roles. */
  earlierRoles: Writer[][];
  /** The times of the writes that follow one which was left out. What they changed is not known. */
  timesAfterGaps: ReadonlySet<number>;
  /** What happens less often than this is left to the scan of the rare writes. In that scan it is undefined. */
  minCommonWrites?: number;
}

/** How a rule reduces writes to episodes. Episodes are cached, so judging a window never reads the writes again. */
export interface WriteScan<Thresholds, Detail> {
  /** Every object that passes one of these filters is scanned. Others may be scanned too. */
  candidates(thresholds: Thresholds): CandidateFilter[];
  /** Receives one object's writes in a few hours, in the order in which they happened and without heartbeats. */
  findEpisodes(
    writes: readonly Write[],
    thresholds: Thresholds,
    fields: FieldLookup,
    part?: ScanPart,
  ): DraftEpisode<Detail>[];
  /** Makes of the episodes of all parts, oldest first, what one scan of all their writes would have found. */
  joinParts(episodes: Episode<Detail>[], thresholds: Thresholds): Episode<Detail>[];
  /** Also scans the rare writes of all parts together, for a pattern that is too slow to show in one part. */
  readsRareWrites?: true;
  /** Joins the episodes from successive scans. By default, those with the same object, writers and detail are one. */
  merge?(episodes: Episode<Detail>[]): Episode<Detail>[];
  /** Also scans each object's writes of all time at once, for a pattern that is too slow to show in a few hours. */
  readsWholeHistory?: true;
  /** Also scans the writes that are inferred from successive snapshots, which have no user and no exact time. */
  readsInferredWrites?: true;
  /** For a pattern that a log without bodies only suggests, and that the object's snapshots can prove. */
  proof?: {
    /** Null for an episode that is no such pattern. */
    getConfidence(episode: Episode<Detail>): Finding['confidence'] | null;
    /** Makes one episode of each pattern that both sources show. Both lists are merged already. */
    join(audited: Episode<Detail>[], inferred: Episode<Detail>[]): Episode<Detail>[];
  };
}

/** Why a rule judges no operator. It ends a sentence such as "The data …". */
export interface Exemption {
  exemption: string;
}

export interface Rule<Kind extends string = string, Thresholds = RuleThresholds, Detail = unknown> {
  /** The name of the rule, and the `kind` of its findings. */
  kind: Kind;
  explanation: string;
  /** The data that the rule mainly reads. Without any, a JUnit report marks the rule as skipped. */
  signal: Finding['needs']['signal'];
  /** Its findings are only for information, unless `--config` gives the rule another severity. */
  severity?: 'info';
  thresholds: Thresholds;
  /** The condition type that its findings are about. Data in which that is unknown cannot show them to be fixed. */
  conditionType?: { operator?: string; clusterVersion?: string };
  /** For the signal `subjects`: the resources that it judges, and the conditions of which data must show one. */
  subjectResources?: string[];
  subjectConditions?: string[];
  /** For the signal `objects`: the resources that it judges, unless it judges any. `*` stands for any text. */
  objectResources?: string[];
  /** For the signal `update`: the operators of which the data would show a finding. Null if it has no update. */
  findJudgedOperators?(context: RuleContext): Operator[] | Exemption | null;
  /** Its findings are about repeated transitions, not about a state that is either ongoing or over. */
  countsTransitions?: true;
  /** For how long a fault with these reasons can seem to be over and then go on. An alert waits this long to resolve. */
  findLongestPause?(reasons: readonly string[]): number;
  /** While one of its findings is ongoing, a running update is slow. */
  slowsUpdate?: true;
  /** The writes just before a finding began are added to its evidence. */
  showsPrecedingWrites?: true;
  scan?: WriteScan<Thresholds, Detail>;
  /** `episodes` are what this rule's own scan found in the window. */
  judge(context: RuleContext, thresholds: Thresholds, episodes: Episode<Detail>[]): DraftFinding[];
}

/** Returns its argument. It exists so that TypeScript infers the rule's three type parameters. */
export const defineRule = <Kind extends string, Thresholds extends RuleThresholds, Detail>(
  rule: Rule<Kind, Thresholds, Detail>,
): Rule<Kind, Thresholds, Detail> => rule;
