// The page with the real embedding model. Its files come from BOWHEAD_MODELS, which scripts/test fills.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createReadStream } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { test } from 'node:test'
import { becomes, click, go, region, sees } from './flows.js'
import { stage } from './kit/visit.js'

const MODEL = 'all-MiniLM-L6-v2'
const models = process.env.BOWHEAD_MODELS ?? join(import.meta.dirname, '../../.tools/models')
const { visit, ownServer } = stage()

test('the model is downloaded from the page; hits by meaning say so, and weak ones stand apart', async t => {
  const hub = createServer((request, response) => createReadStream(join(models, MODEL, request.url.replace(/.*\/resolve\/\w+\//, ''))).pipe(response))
  await once(hub.listen(0, '127.0.0.1'), 'listening')
  t.after(() => hub.close())
  const at = await ownServer({ BOWHEAD_EMBEDDING_MODEL: MODEL, HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}` })
  const { project, open } = await visit(t, { at })
  const notes = ['My physician told me to purchase an automobile.', 'Horses are kept in the north stable.', 'Invoices go out on Fridays.', 'Logs are kept for a week.']
  await project.import([...notes, ...Array.from({ length: 30 }, (_, i) => `Worker ${i} reads queue ${i * 7}.`)].map(content => ({ content })))
  const ui = await open({}, '#/overview')
  await ui.getByRole('button', { name: /^Download/ }).click()
  await region(ui, 'Recall by meaning').getByText('Ready').waitFor({ timeout: 120_000 })
  await becomes(async () => (await project.get('status')).model.waiting, 0)

  await go(ui, 'Recalls')
  await ui.getByRole('searchbox', { name: 'Try a prompt' }).fill('doctor said buy a car')
  await sees(ui.locator('.hits > li', { hasText: 'physician' }), 'Shown because it is close in meaning')

  await go(ui, 'Memories')
  await ui.getByRole('searchbox').fill('zebra')
  await sees(ui, 'No word in common')
  await sees(ui, /^0 matches$/)
  await ui.getByRole('searchbox').fill('zebra invoices')
  await sees(ui, /^1 match$/)
  assert.ok(await ui.locator('.rows > .weak').count() > 0)
  await ui.getByLabel('Select all that are listed').check()
  await click(ui, 'Move to the trash')
  await becomes(async () => (await project.get('memories?statuses=trashed')).entries.map(({ content }) => content), ['Invoices go out on Fridays.'])
})
