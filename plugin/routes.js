import { request as httpRequest } from 'node:http'
import { BlockList, isIPv6 } from 'node:net'
import { pipeline } from 'node:stream'
import { lacksSignIn } from './host.js'
import { messageOf } from './problems.js'

/** @import { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http' */
/** @import { Core } from './core.js' */
/** @import { Bowhead } from './index.js' */
/** @import { Context } from './types.js' */

const pagePrefix = '/bowhead'
/** Shorter than dsh-memory-vault's own route below it, which therefore wins if vault is installed. */
const vaultPrefix = '/dsh-memory'

/** DSH's cookies and credentials are not the core's to see, nor the reverse. The rest describe one hop. */
const withheldHeaders = ['authorization', 'connection', 'cookie', 'expect', 'host', 'keep-alive', 'origin', 'referer', 'set-cookie', 'upgrade']

/**
 * Serves the Memory page, its API and vault's route, by passing each request on to the core.
 * @param {Context} ctx
 * @param {Bowhead} bowhead
 */
export function addRoutes(ctx, { core, problems }) {
  ctx.inject(['webServer', 'connection'], scope => void problems.contain(async () => {
    /** @param {string} path */
    const claim = path => scope.effect(() => {
      return scope.webServer.register({ kind: 'prefix', path, handler: (request, response) => answer(scope, core, request, response) })
    })
    claim(pagePrefix)
    // A plugin that finds its route taken stops the host from booting, so every other one goes first.
    await ctx.get('loader')?.await()
    try {
      claim(vaultPrefix)
    } catch {
      // Another plugin holds the route.
    }
  }))
}

/**
 * @param {Context} ctx
 * @param {Core} core
 * @param {IncomingMessage} request
 * @param {ServerResponse} response
 * @returns {Promise<unknown>}
 */
async function answer(ctx, core, request, response) {
  const refusal = refusalOf(request) ?? (lacksSignIn(ctx, request) && 'this browser is not signed in to DSH; open the URL that "dsh web" printed')
  if (refusal) return fail(request, response, 403, 'forbidden', refusal)

  const { pathname, search } = new URL(request.url ?? '', 'http://localhost')
  // The page's links are relative, so its address must end in a slash.
  if (pathname === pagePrefix) return response.writeHead(308, { location: `${pagePrefix}/${search}` }).end()
  const path = pathname.startsWith(pagePrefix) ? pathname.slice(pagePrefix.length) : pathname
  return forward(core, path + search, request, response).catch(error => fail(request, response, 503, 'unavailable', messageOf(error)))
}

/**
 * Why a request may not pass, if it may not. DSH checks nothing on a plugin's routes.
 * @param {Pick<IncomingMessage, 'headers' | 'socket'>} request
 * @returns {string | undefined}
 */
export function refusalOf({ headers, socket }) {
  const relayed = headers.forwarded ?? headers['x-forwarded-for'] ?? headers['x-real-ip']
  if (relayed || !isLoopback(socket.remoteAddress ?? '')) {
    return 'memory is served only to the machine that DSH runs on; from another, use an SSH tunnel or "bowhead serve"'
  }
  // Any site can point a name of its own at 127.0.0.1.
  const own = URL.parse(`http://${headers.host ?? ''}`)
  if (!own || (own.hostname !== 'localhost' && !isLoopback(own.hostname.replace(/^\[|\]$/g, '')))) {
    return 'the Host header is not a loopback name; open DSH at 127.0.0.1 or localhost'
  }
  const { origin = own.origin, 'sec-fetch-site': site = 'none' } = headers
  if (origin !== own.origin || (site !== 'same-origin' && site !== 'none')) {
    return "the request comes from another site; open the Memory page in DSH's Settings"
  }
  return undefined
}

const loopback = new BlockList()
loopback.addSubnet('127.0.0.0', 8)
loopback.addAddress('::1', 'ipv6')

/**
 * @param {string} address
 * @returns {boolean}
 */
function isLoopback(address) {
  return loopback.check(address, isIPv6(address) ? 'ipv6' : 'ipv4')
}

/**
 * Streams both ways, so that an import or an export of any size takes no room in the host.
 * The core enforces the limits on bodies and time.
 * @param {Core} core
 * @param {string} path
 * @param {IncomingMessage} request
 * @param {ServerResponse} response
 */
async function forward(core, path, request, response) {
  core.start()
  const { port, token } = await core.call('listen')
  if (response.destroyed) return
  // On a connection marked to close, the core would hang up on a refused body before its refusal is read.
  const headers = { ...passedOn(request.headers), authorization: `Bearer ${token}`, connection: 'keep-alive' }
  const onward = httpRequest({ host: '127.0.0.1', port, method: request.method, path, headers, agent: false })
  response.once('close', () => onward.destroy())
  request.pipe(onward)

  /** @type {IncomingMessage} */
  const reply = await new Promise((resolve, reject) => {
    onward.on('response', resolve)
    onward.on('error', error => reject(new Error(`the core stopped before it answered (${error.message}); try again`)))
  })
  response.writeHead(reply.statusCode ?? 502, passedOn(reply.headers))
  pipeline(reply, response, () => request.unpipe().resume())
}

/**
 * @param {IncomingHttpHeaders} headers
 * @returns {IncomingHttpHeaders}
 */
function passedOn(headers) {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !withheldHeaders.includes(name)))
}

/**
 * Answers in the error shape of the route that was asked for. The page itself gets plain text.
 * @param {IncomingMessage} request
 * @param {ServerResponse} response
 * @param {number} status
 * @param {string} code
 * @param {string} message
 */
function fail(request, response, status, code, message) {
  request.unpipe().resume()
  const forPerson = request.headers.accept?.startsWith('text/html')
  const error = request.url?.startsWith(vaultPrefix) ? message : { code, message }
  response.writeHead(status, {
    'content-type': `${forPerson ? 'text/plain' : 'application/json'}; charset=utf-8`,
    'x-content-type-options': 'nosniff',
  })
  response.end(forPerson ? `Bowhead: ${message}` : JSON.stringify({ error }))
}
