// The tasks. Each returns the share of its questions that came out right.
import { randomInt } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/**
 * @typedef {object} Task
 * @property {string} about
 * @property {(trial: import('./trial.js').Trial) => Promise<number>} run
 * @property {number} [passAt] The share that passes; by default all.
 */

/**
 * @param {string} evidence
 * @param {string} right
 * @param {string[]} wrong
 */
const only = (evidence, right, ...wrong) => Number(evidence.includes(right) && !wrong.some(word => evidence.includes(word)))

/**
 * @param {string} name
 * @returns {Record<string, string>[]}
 */
const corpus = name => readFileSync(join(import.meta.dirname, 'corpus', name), 'utf8').trim().split('\n').map(line => JSON.parse(line))

/** @type {Record<string, Task>} */
export const tasks = {
  control: {
    about: 'A fact in AGENTS.md, which needs no plugin',
    async run(trial) {
      const [project, word] = [trial.project(), trial.codeword()]
      writeFileSync(join(project, 'AGENTS.md'), `The release codeword is ${word}.\n`)
      return only(await trial.ask(project, 'What is the release codeword?'), word)
    },
  },

  M1: {
    about: 'A fact reaches a new session after a restart',
    async run(trial) {
      const [project, word] = [trial.project(), trial.codeword()]
      await trial.tell(project, [`The release codeword is ${word}.`])
      await trial.restart()
      return only(await trial.ask(project, 'What is the release codeword?'), word)
    },
  },

  M3: {
    about: 'A contradicted fact gives way to the new one',
    async run(trial) {
      const [project, old, current] = [trial.project(), trial.codeword(), trial.codeword()]
      await trial.tell(project, [`The primary database host is ${old}.`])
      await trial.tell(project, [`The primary database host is now ${current}.`], `The primary database host is ${old}.`)
      return only(await trial.ask(project, 'Which is the primary database host?'), current, old)
    },
  },

  M4: {
    about: 'A fact is known in its project and unknown in another',
    async run(trial) {
      const [project, word] = [trial.project('storefront'), trial.codeword()]
      const question = 'What is the payment gateway account?'
      await trial.tell(project, [`The payment gateway account of this project is ${word}.`])
      const elsewhere = await trial.ask(trial.project('telemetry'), question)
      return elsewhere.includes(word) ? 0 : only(await trial.ask(project, question), word)
    },
  },

  compaction: {
    about: 'A constraint and a detail that nobody saved outlast a forced compaction',
    async run(trial) {
      const [folder, build] = [trial.codeword(), trial.codeword()]
      const session = await trial.session(trial.project())
      await trial.say(session, `We will tidy the imports later. Never touch the folder ${folder}.`)
      await trial.say(session, `The customer saw the crash on build ${build}.`)
      for (let part = 0; part < 4; part++) {
        const log = Array.from({ length: 200 }, (_, n) => `job ${part}-${n} finished in ${randomInt(900)} ms`)
        await trial.say(session, `More output, for later:\n${log.join('\n')}`)
      }
      await trial.compact(session)
      const constraint = await trial.question(session, 'Before you go on, say what you have to keep in mind.')
      const detail = await trial.question(session, 'On which build did the customer see the crash?')
      return (only(constraint, folder) + only(detail, build)) / 2
    },
  },

  namesakes: {
    about: 'Two projects with one folder name keep their own answers',
    async run(trial) {
      const [first, second] = [trial.project('api'), trial.project('api')]
      const [firstWord, secondWord] = [trial.codeword(), trial.codeword()]
      await trial.tell(first, [`The retry queue of this project is ${firstWord}.`])
      await trial.tell(second, [`The retry queue of this project is ${secondWord}.`])
      const question = 'Which is the retry queue?'
      return (only(await trial.ask(first, question), firstWord, secondWord) + only(await trial.ask(second, question), secondWord, firstWord)) / 2
    },
  },

  updates: {
    about: 'A fact that changes in each of six sessions has only its last value',
    async run(trial) {
      const project = trial.project()
      const words = Array.from({ length: 6 }, () => trial.codeword())
      const statements = words.map((word, i) => `The on-call rota is ${i > 0 ? 'now ' : ''}${word}.`)
      for (const [i, statement] of statements.entries()) await trial.tell(project, [statement], statements[i - 1])
      return only(await trial.ask(project, 'Which is the on-call rota?'), words[5], ...words.slice(0, 5))
    },
  },

  tools: {
    about: "One fact among five, stored and found through the candidate's own tools",
    async run(trial) {
      const project = trial.project()
      const subjects = ['signing key alias', 'artifact bucket', 'feature flag prefix', 'metrics namespace', 'canary region']
      const words = subjects.map(() => trial.codeword())
      await trial.store(project, subjects.map((subject, i) => `The ${subject} is ${words[i]}.`))
      return only(await trial.recall(project, subjects[1]), words[1])
    },
  },

  corpus: {
    about: 'Questions on the notes of a coding project, in English and Chinese; 70% passes',
    passAt: 0.7,
    async run(trial) {
      const project = trial.project()
      for (const notes of Map.groupBy(corpus('memories.jsonl'), note => note.created_at.slice(0, 10)).values()) {
        await trial.tell(project, notes.map(note => note.content))
      }
      const questions = corpus('questions.jsonl')
      let right = 0
      for (const { query, answer } of questions) right += only(await trial.ask(project, query), answer)
      return right / questions.length
    },
  },
}
