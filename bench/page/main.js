// Fills one project with generated notes and sessions, and times each action from the event to the frame that shows its result.
import { launch } from '../../test/page/kit/browser.js'
import { Project, daysAgo } from '../../test/page/kit/project.js'
import { serve } from '../../test/page/kit/server.js'

/** @import { Page } from 'playwright-core' */

const size = Number(process.argv[2] ?? 100_000)
const sessions = 1000
const runs = 7
const levels = ['fact', 'fact', 'lesson', 'project', 'topic']

let seed = 1
const random = () => (seed = seed * 48271 % 2147483647) / 2147483647
/** One of 20,000 made-up words, a few of them common and most of them rare. */
const word = () => Math.floor(20_000 ** random() + 46_656).toString(36).replace(/\d/g, digit => 'aeioumnrst'[Number(digit)])

const text = () => Array.from({ length: 30 }, word).join(' ')

/** @param {Project} project */
async function fill(project) {
  await project.call('PATCH', 'settings', { maxNotes: size })
  for (let done = 0; done < size; done += 1000) {
    const memories = Array.from({ length: Math.min(1000, size - done) }, (_, i) => ({
      content: text(),
      level: levels[i % levels.length],
      tags: [`tag${i % 50}`],
      created_at: daysAgo(365 * (1 - (done + i) / size)),
    }))
    await project.post('import/batch', { memories, continued: done > 0 })
  }
  const turns = Array.from({ length: sessions * 20 }, (_, i) => ({
    content: text(),
    level: 'turn',
    session: `session-${Math.floor(i / 20)}`,
    speaker: i % 2 ? 'assistant' : 'user',
    created_at: daysAgo(365 * (1 - i / 20 / sessions)),
  }))
  for (let done = 0; done < turns.length; done += 1000) await project.post('import/batch', { memories: turns.slice(done, done + 1000), continued: true })
}

/**
 * Sets a control's value or clicks it, and waits until a part of the page has been drawn anew.
 * @param {Page} page
 * @param {{ control: string, value?: string, part: string }} action
 * @returns {Promise<number>} milliseconds
 */
async function time(page, action) {
  await page.locator('[aria-busy]').first().waitFor({ state: 'detached' })
  return page.evaluate(`(async ({ control, value, part }) => {
    const [before, element, start] = [document.querySelector(part), document.querySelector(control), performance.now()]
    if (value === undefined) element.click()
    else {
      element.value = value
      for (const type of ['input', 'change']) element.dispatchEvent(new Event(type))
    }
    while ([null, before].includes(document.querySelector(part))) await new Promise(requestAnimationFrame)
    await new Promise(requestAnimationFrame)
    return performance.now() - start
  })(${JSON.stringify(action)})`)
}

/** @param {string} view */
const tab = view => `nav a[href^="#/${view}"]`
const list = '.rows, .memories .empty'

/** @type {Record<string, () => { control: string, value?: string, part: string }>} */
const actions = {
  'search for two words': () => ({ control: '[type=search]', value: `${word()} ${word()}`, part: list }),
  'search for what is not there': () => ({ control: '[type=search]', value: `qqq${word()}`, part: list }),
  'clear the search': () => ({ control: '[type=search]', value: '', part: list }),
  'load the next 50': () => ({ control: '.more button', part: '.rows > :nth-child(51)' }),
  'filter by tag': () => ({ control: '[data-key=tag]', value: 'tag7', part: list }),
  'open a note': () => ({ control: '.rows a', part: '.detail' }),
  'confirm it': () => ({ control: '.detail [data-key^=confirm]', part: '.detail' }),
  'open Sessions': () => ({ control: tab('sessions'), part: '.day' }),
  'search them for what is not there': () => ({ control: '[type=search]', value: `qqq${word()}`, part: '.empty' }),
  'open Review': () => ({ control: tab('review'), part: '.items' }),
  'open Overview': () => ({ control: tab('overview'), part: '.figures' }),
  'open Memories': () => ({ control: tab('memories'), part: list }),
}

/**
 * Times from the answer to another client's write until the open list shows it.
 * @param {Page} page
 * @param {Project} project
 */
async function timeWrite(page, project) {
  const content = text()
  await project.remember(content)
  const start = performance.now()
  await page.waitForFunction(written => globalThis.document.querySelector('.rows')?.textContent.includes(written), content)
  return performance.now() - start
}

const [browser, server] = await Promise.all([launch(), serve({ BOWHEAD_EMBEDDING_MODEL: 'none' })])
try {
  const project = new Project(server)
  await fill(project)
  const page = await browser.newPage({ locale: 'en' })
  /** @type {Record<string, number[]>} */
  const times = { 'load the page': [], "show another's write": [] }
  for (let run = 0; run < runs; run++) {
    const start = performance.now()
    await page.goto(`${server.base}?token=${server.token}&dir=${encodeURIComponent(project.dir)}`)
    await page.locator('.rows').waitFor()
    times['load the page'].push(performance.now() - start)
    for (const [name, action] of Object.entries(actions)) (times[name] ??= []).push(await time(page, action()))
    times["show another's write"].push(await timeWrite(page, project))
  }
  console.table(Object.fromEntries(Object.entries(times).map(([name, all]) => {
    const sorted = all.map(Math.round).sort((a, b) => a - b)
    return [name, { 'least ms': sorted[0], 'median ms': sorted[runs >> 1], 'most ms': sorted[runs - 1] }]
  })))
} finally {
  await Promise.all([browser.close(), server.close()])
}
