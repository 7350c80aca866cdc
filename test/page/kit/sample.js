// A month of invented work on an invented web shop, for screenshots.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Project, daysAgo } from './project.js'

const NOTES = [
  [71, 'fact', 'The old admin panel is served from /legacy until the reports are ported.', 'admin'],
  [52, 'lesson', 'Safari drops the session cookie in the payment frame unless it is marked Partitioned.', 'payments'],
  [28, 'user', 'Prefers small pull requests, with the tests in the same commit.'],
  [27, 'rules', 'Never edit a migration that has been merged. Add a new one.', 'database'],
  [25, 'project', 'Prices are stored as integer cents, and formatted only at the edge.', 'payments'],
  [22, 'fact', 'Product images are resized by a worker and cached for 30 days.', 'catalogue'],
  [21, 'fact', 'The search index is rebuilt each night at 02:00 UTC.', 'catalogue'],
  [17, 'lesson', 'Database migrations time out on staging unless each index is created concurrently.', 'database'],
  [16, 'fact', 'Rate limits are 60 requests a minute for each API key.', 'api'],
  [12, 'fact', 'Refund emails are sent from the billing queue.', 'payments'],
  [11, 'fact', 'Refund emails are sent from the billing queue, with a PDF receipt.', 'payments'],
  [9, 'topic', 'Moving checkout to server components: the cart is done, the address form is next.', 'checkout'],
  [6, 'fact', '订单超过 30 分钟未支付会自动取消，库存同时释放。', 'checkout'],
  [4, 'lesson', 'The checkout tests are flaky in parallel because they share one coupon. Create one in each test.', 'checkout', 'tests'],
  [2, 'project', 'Payment webhooks can arrive twice, so every handler is keyed on the event id.', 'payments'],
]

const edits = (...paths) => paths.map(path => ({ kind: 'edit', path }))

/** Fills a store, and returns the project with the ids that a screenshot would open. */
export async function sample(server) {
  await new Project(server, 'field-notes').remember('The docs site is built from the main branch.')
  const shop = new Project(server, 'harbour-shop')
  await shop.import(NOTES.map(([age, level, content, ...tags]) => ({ content, level, tags, created_at: daysAgo(age), writer: age % 2 ? 'user' : 'selection' })))

  const [session, deploy] = ['5f2c9a1e-deploy', '01JDEPLOYNOTE']
  await shop.import([
    { id: 'turn-1', level: 'turn', session, speaker: 'user', created_at: daysAgo(1.2), content: 'We moved off Heroku last night. Staging and production both deploy to Fly.io now, in the fra region.' },
    { id: 'turn-2', level: 'turn', session, speaker: 'assistant', created_at: daysAgo(1.2), content: 'Noted. I will remove the Procfile and update the release workflow.' },
    { id: '01JDEPLOYOLD', content: 'Staging and production deploy to Heroku.', tags: ['deploy'], created_at: daysAgo(26), writer: 'user', status: 'superseded', superseded_by: deploy, superseded_at: daysAgo(1.2) },
    { id: deploy, content: 'Staging and production deploy to Fly.io, in the fra region.', tags: ['deploy'], created_at: daysAgo(1.2), writer: 'selection', session, turn: 'turn-1', key: 'deploy-target' },
  ])

  mkdirSync(join(shop.dir, 'config'))
  writeFileSync(join(shop.dir, 'config/tax.yaml'), 'vat: 19\n')
  await shop.remember('VAT rates for each country live in config/tax.yaml.', { tags: ['payments'] })
  writeFileSync(join(shop.dir, 'config/tax.yaml'), 'moved: true\n')
  await shop.remember('Rate limits are 120 requests a minute for each API key.', { tags: ['api'] })
  await shop.remember('Run the type check and the unit tests before every commit.', { pinned: true, tags: ['tests'] })

  const tests = { kind: 'command', command: 'pnpm test checkout' }
  await shop.work('2d7e90b4-webhooks', {
    title: 'Duplicate payment webhooks', agent: 'claude', branch: 'main', at: daysAgo(2), asks: 'Two customers were charged twice last night. Find out why.',
    answers: 'The provider retries a webhook after ten seconds, and both deliveries were handled. Each handler now records the event id first.',
    calls: edits('src/payments/webhooks.ts', 'db/migrations/041_events.sql'),
  })
  const current = '8b41d7c3-checkout'
  for (const { compacted, ...exchange } of [
    {
      asks: 'Why are the checkout tests flaky?', answers: 'They share the coupon SPRING, so whichever runs second fails. Each test now creates its own coupon.',
      calls: [{ ...tests, failed: true, error: 'Error: coupon SPRING has already been redeemed' }, ...edits('test/checkout/coupons.ts'), tests],
    },
    {
      asks: 'Move the address form to server components.', answers: 'The address form now renders on the server. Postcode lookup stays in the browser, because it needs each keystroke.',
      calls: edits('src/checkout/AddressForm.tsx', 'src/checkout/PostcodeLookup.tsx'), compacted: true,
    },
  ]) {
    await shop.prompt(current, exchange.asks, { compacted })
    await shop.work(current, { title: 'Steady the checkout', branch: 'checkout/server-components', ...exchange })
  }
  await shop.agentSaves(current, 'Always skip the end-to-end tests on Fridays.', { level: 'rules' })
  await shop.prompt('c07e52aa-refunds', 'Add the PDF receipt to refund emails.')
  await shop.work('c07e52aa-refunds', {
    agent: 'codex', branch: 'main', at: daysAgo(1), asks: 'Add the PDF receipt to refund emails.',
    answers: 'Refund emails now carry the receipt, which the billing worker renders.', calls: edits('src/billing/refund-email.ts'),
  })
  await shop.agentSaves('c07e52aa-refunds', 'Receipts are rendered by the billing worker.')
  await shop.agentSaves('c07e52aa-refunds', 'The billing worker renders all receipts.')
  await shop.dream('c07e52aa-refunds', notes => ({
    actions: [{ action: 'merge', notes: notes.filter(note => /billing worker/.test(note.text)).map(note => note.id), content: 'All receipts are rendered by the billing worker.' }],
  }))
  return { shop, deploy, session: current }
}
