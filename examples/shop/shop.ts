import { createServer, type IncomingMessage, type Server } from 'node:http';
import { text } from 'node:stream/consumers';
import { cartPage, homePage, loginPage, page, type Visitor } from './pages.ts';
import { PRODUCTS, type Product, price } from './products.ts';

type Reply = { status: number; html: string } | { redirect: string };
type Route = (visitor: Visitor, form: URLSearchParams) => Reply;

const MAX_FORM_BYTES = 4096;

const ROUTES: Record<string, Route> = {
  'GET /': (visitor) => ({ status: 200, html: homePage(visitor) }),
  'GET /login': (visitor) => ({ status: 200, html: loginPage(visitor, false) }),
  'GET /cart': (visitor) => ({ status: 200, html: cartPage(visitor) }),
  'POST /login': (visitor, form) => {
    visitor.signedIn = form.get('user') === 'demo' && form.get('password') === 'demo';
    return visitor.signedIn ? { redirect: '/' } : { status: 401, html: loginPage(visitor, true) };
  },
  'POST /cart': (visitor, form) => {
    visitor.cart.push(...productsOf(form));
    return { redirect: '/' };
  },
  'POST /checkout': (visitor) => {
    if (!visitor.signedIn) return { redirect: '/login' };
    if (visitor.cart.length === 0) return { redirect: '/cart' };
    if (visitor.cart.some((product) => product.soldOut)) {
      const alert = '<p role="alert">We could not place your order. Please try again later.</p>';
      return { status: 500, html: page(visitor, 'Something went wrong', alert) };
    }
    const receipt = `<p>We have taken your order of ${price(visitor.cart.splice(0))}.</p>`;
    return { status: 200, html: page(visitor, 'Thank you', receipt) };
  },
};

/** A shop to monitor. It keeps each visitor in a cookie, so that any number of tests can use it at once. */
export function createShop(): Server {
  return createServer(async (request, response) => {
    const visitor = visitorOf(request);
    const route = ROUTES[`${request.method} ${request.url?.split('?')[0]}`] ?? notFound;
    const reply = route(visitor, await formOf(request));
    response.setHeader('Set-Cookie', `visitor=${cookieOf(visitor)}; Path=/; HttpOnly`);
    if ('redirect' in reply) response.writeHead(303, { Location: reply.redirect }).end();
    else response.writeHead(reply.status, { 'Content-Type': 'text/html; charset=utf-8' }).end(reply.html);
  });
}

function notFound(visitor: Visitor): Reply {
  return { status: 404, html: page(visitor, 'Page not found', '') };
}

async function formOf(request: IncomingMessage): Promise<URLSearchParams> {
  const small = Number(request.headers['content-length']) <= MAX_FORM_BYTES;
  return new URLSearchParams(small ? await text(request).catch(() => '') : '');
}

function visitorOf(request: IncomingMessage): Visitor {
  const saved = new URLSearchParams(/visitor=([^;]*)/.exec(request.headers.cookie ?? '')?.[1]);
  return { signedIn: saved.get('signed-in') === 'true', cart: productsOf(saved) };
}

function cookieOf({ signedIn, cart }: Visitor): string {
  return [`signed-in=${signedIn}`, ...cart.map(({ id }) => `product=${id}`)].join('&');
}

function productsOf(fields: URLSearchParams): Product[] {
  return fields.getAll('product').flatMap((id) => PRODUCTS.filter((product) => product.id === id));
}
