// Recall and false alarms on simulated traffic. The rules were tuned on lower seeds; these only measure.
import { expect, it } from 'vitest';
import { groupBy } from '../../shared/lib/lists';
import { reportOn } from '../support/judge';
import { FAULTS, INNOCENTS, LOOKALIKES, simulate } from './scenarios';

const SEED = Number(process.env.SIMULATION_SEED ?? 2000);
const ROUNDS = Number(process.env.SIMULATION_ROUNDS ?? 1);

/** Each scenario with the kinds of its warnings. One round's scenarios share one log. */
async function judged(families, each) {
  const results = [];
  for (let round = 0; round < ROUNDS; round++) {
    const scenarios = simulate(families, SEED + round, each);
    const { findings } = await reportOn(scenarios.flatMap(({ lines }) => lines).join('\n'));
    const alarms = groupBy(
      findings.filter(({ severity }) => severity !== 'info'),
      ({ object }) => object,
    );
    results.push(
      ...scenarios.map(({ family, kind, bodies, object }) => ({
        family,
        kind,
        bodies,
        alarms: alarms.get(object) ?? [],
      })),
    );
  }
  if (process.env.SIMULATION_ROUNDS) {
    const rows = [...groupBy(results, ({ family }) => family)];
    console.log(rows.map(([family, some]) => `${family}: ${some.filter(warned).length} of ${some.length}`).join('\n'));
  }
  return results;
}

const warned = ({ kind, alarms }) => alarms.some((alarm) => !kind || alarm.kind === kind);
const shareWarned = (results) => results.filter(warned).length / results.length;

it('finds 99% of planted faults, blames no bystander, and proves fights only from bodies', async () => {
  const results = await judged(FAULTS, 36);
  expect(shareWarned(results)).toBeGreaterThanOrEqual(0.99);
  const fights = results.flatMap(({ bodies, alarms }) =>
    alarms.filter(({ kind }) => kind === 'write-fight').map((alarm) => ({ bodies, ...alarm })),
  );
  expect(fights.filter(({ actors }) => /eve|deployment-controller/.test(actors.join()))).toEqual([]);
  expect(fights.filter(({ bodies, confidence }) => !bodies && confidence !== 'likely')).toEqual([]);
});

it('gives no warning on innocent traffic', async () => {
  const wronged = (await judged(INNOCENTS, 21)).filter(warned);
  expect(wronged.map(({ family, alarms }) => `${family}: ${alarms[0].summary}`)).toEqual([]);
});

it('claims no proof where metadata cannot tell', async () => {
  const alarms = (await judged(LOOKALIKES, 10)).flatMap((result) => result.alarms);
  expect(new Set(alarms.map(({ confidence }) => confidence))).toEqual(new Set(['likely']));
});
