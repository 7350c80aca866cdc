// The dialog that shows what an import would do, and lets the user choose where it lands.
import { api } from '../api.js'
import { fill, h } from '../dom.js'
import { explain, folded } from '../errors.js'
import { destinations, labelOfNamed, likeliestProject } from '../projects.js'
import { mayAddTo } from '../team/rights.js'
import { number, t, term } from '../text.js'
import { field, select } from '../ui/controls.js'
import { openDialog } from '../ui/dialog.js'
import { facts, notice } from '../ui/parts.js'
import { reportChange } from '../ui/toast.js'

/** @import { ImportOptions, ImportReport, Settings } from '../../types.js' */

/** In place of a scope: each memory goes where its source says, or else to the project in view. */
const AS_BEFORE = 'as before'

/**
 * @param {string} name
 * @param {(options: ImportOptions) => Promise<ImportReport>} send
 * @param {string} [warning]
 */
export async function askToImport(name, send, warning) {
  const destination = select([[AS_BEFORE, t('import.asBefore')], ...destinations()], AS_BEFORE, { change: () => lookAgain() })
  /** @returns {ImportOptions} */
  const options = () => (destination.value === AS_BEFORE
    ? { project: mayAddTo(likeliestProject()) ? undefined : 'global' }
    : { project: destination.value, into: destination.value === 'global' ? 'global' : 'project' })
  const [{ settings }, first] = await Promise.all([api.settings(), send({ ...options(), dry_run: true })])
  const preview = h('div', { class: 'stack', role: 'status' }, outlook(first, settings, AS_BEFORE))

  async function lookAgain() {
    const asked = destination.value
    const shown = await send({ ...options(), dry_run: true }).then((report) => outlook(report, settings, asked), (error) => notice('bad', 'warning', explain(error)))
    if (asked === destination.value) fill(preview, shown)
  }

  async function run() {
    const { imported, redacted, updated = 0, retired = 0 } = await send(options())
    reportChange([
      t('import.done', { n: imported }),
      redacted > 0 && t('import.done.redacted', { n: redacted }),
      updated + retired > 0 && t('import.done.changed', { n: updated + retired }),
      warning,
    ].filter(Boolean).join(' '))
  }

  openDialog({
    title: t('import.title', { name }),
    body: [warning && notice('warn', 'warning', warning), field(t('import.into'), destination), preview],
    action: { label: t('import'), run },
  })
}

/**
 * @param {ImportReport} report
 * @param {Settings['settings']} settings
 * @param {string} destination
 */
function outlook({ imported, turns, global, projects, renamed, redacted, updated = 0, retired = 0, reasons, sources, passed_over }, { maxNotes, maxTurns }, destination) {
  /** @type {(label: string, n: number) => [string, string]} */
  const count = (label, n) => [label, n > 0 ? number(n) : '']
  return [
    h('p', {}, imported > 0 ? t('import.would', { n: imported }) : t('import.nothing')),
    facts([
      ...Object.entries(projects ?? {}).map(([project, n]) => count(labelOfNamed(project, destination === AS_BEFORE ? likeliestProject() : destination), n)),
      count(t('global'), global),
      count(t('import.updated'), updated),
      count(t('import.retired'), retired),
      count(t('import.redacted'), redacted),
      count(t('import.renamed'), renamed),
      ...Object.entries(reasons ?? {}).map(([reason, n]) => count(t('import.skipped', { reason: term('skipped', reason) }), n)),
      [t('import.oversize'), sources.flatMap(({ oversize }) => oversize ?? []).join('; ')],
      [t('import.unknown'), sources.flatMap(({ unknown_fields }) => unknown_fields ?? []).join(', ')],
    ]),
    passed_over && notice('warn', 'warning', [t('import.leftOut', { n: passed_over.length }), folded(passed_over.join('; '))]),
    imported - turns > maxNotes && notice('warn', 'warning', t('import.noteCap', { n: maxNotes })),
    turns > maxTurns && notice('warn', 'warning', t('import.turnCap', { n: maxTurns })),
  ]
}
