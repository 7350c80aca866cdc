// Why a memory was shown or was not, in words.
import { inQuotes, t, term } from '../text.js'

/** @import { Hit } from '../../types.js' */

/** @param {Hit} hit */
export function reasonFor({ score, missed, reason }) {
  const words = inQuotes(score.matched ?? [])
  if (missed === 'weak') return words ? t('missed.fewWords', { words }) : t(score.meaning ? 'missed.farInMeaning' : 'missed.no_word')
  if (missed) return term('missed', missed)
  if (reason) return term('reason', reason)
  if (words) return t('reason.words', { words })
  if (!score.total) return t('reason.standing')
  return t(score.meaning ? 'reason.meaning' : score.date ? 'reason.date' : 'reason.context')
}
