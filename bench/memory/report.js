// Sums runs up, as data and as text.

/** @typedef {import('./measure.js').Run} Run */

/** @param {(number | undefined)[]} values */
function median(values) {
  const sorted = values.filter(value => value !== undefined).sort((a, b) => a - b)
  return sorted.length > 0 ? (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2 : undefined
}

/** @param {number[]} values */
const sum = values => values.reduce((total, value) => total + value, 0)

/** @param {Run[]} runs Those of the baseline among them. */
export function summarise(runs) {
  const baseline = Map.groupBy(runs.filter(run => run.candidate === 'baseline'), run => run.task)
  // An error of the baseline shows nothing about the task, so it is no failure.
  const counted = [...baseline].filter(([, own]) => own.every(run => run.outcome === 'fail')).map(([task]) => task)
  const notTestable = runs.filter(run => run.outcome === 'not testable').map(({ candidate, reason }) => ({ candidate, reason }))
  const tested = runs.filter(run => !notTestable.some(({ candidate }) => candidate === run.candidate))

  const rows = [...Map.groupBy(tested, run => `${run.task} ${run.candidate}`).values()].map(own => {
    const { candidate, task } = own[0]
    /** @param {'messageTokens' | 'toolTokens'} key */
    const added = key => {
      const [theirs, bare] = [own, baseline.get(task) ?? []].map(some => median(some.map(run => run[key])))
      return theirs === undefined || bare === undefined ? undefined : Math.round(theirs - bare)
    }
    const followUps = sum(own.map(run => run.prefix?.of ?? 0))
    return {
      candidate,
      task,
      runs: own.length,
      passes: own.filter(run => run.outcome === 'pass').length,
      errors: own.filter(run => run.outcome === 'error').length,
      score: median(own.map(run => run.score)),
      seconds: median(own.map(run => run.seconds)),
      tokensInjected: added('messageTokens'),
      toolTokens: added('toolTokens'),
      prefixStability: followUps > 0 ? sum(own.map(run => run.prefix?.kept ?? 0)) / followUps : undefined,
      leakedTo: [...new Set(own.flatMap(run => run.leaks ?? []).map(leak => leak.place))].filter(place => place !== 'elsewhere').sort(),
    }
  })

  const ranking = [...Map.groupBy(rows.filter(row => counted.includes(row.task)), row => row.candidate)]
    .map(([candidate, own]) => ({ candidate, passes: sum(own.map(row => row.passes)), runs: sum(own.map(row => row.runs)) }))
    .sort((a, b) => b.passes - a.passes)
  return { counted, ranking, notTestable, rows }
}

/** @param {string[][]} rows The first is the heading. */
function table(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map(row => row[column].length)))
  return rows.toSpliced(1, 0, widths.map(width => '-'.repeat(width)))
    .map(row => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`).join('\n')
}

/** @param {number} [share] */
const percent = share => (share === undefined ? '' : `${Math.round(100 * share)}%`)

/** @param {ReturnType<typeof summarise>} summary */
export function render({ counted, ranking, notTestable, rows }) {
  const results = table([
    ['Task', 'Candidate', 'Passes', 'Score', 'Median s', 'Tokens injected', 'Tool tokens', 'Prefix stable', 'Codeword found in'],
    ...rows.map(row => [
      counted.includes(row.task) ? row.task : `${row.task} (not counted)`,
      row.candidate,
      `${row.passes}/${row.runs}${row.errors > 0 ? `, ${row.errors} in error` : ''}`,
      percent(row.score),
      row.seconds?.toFixed(1) ?? '',
      String(row.tokensInjected ?? ''),
      String(row.toolTokens ?? ''),
      percent(row.prefixStability),
      row.leakedTo.join(', '),
    ]),
  ])
  const ranks = counted.length > 0
    ? table([['Candidate', 'Passes on the tasks that the baseline fails'], ...ranking.map(rank => [rank.candidate, `${rank.passes}/${rank.runs}`])])
    : 'No ranking: the baseline fails none of these tasks.'
  return [results, ranks, ...notTestable.map(({ candidate, reason }) => `${candidate} is not testable:\n${reason}`)].join('\n\n')
}
