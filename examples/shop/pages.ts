import { PRODUCTS, type Product, price } from './products.ts';

export interface Visitor {
  signedIn: boolean;
  cart: Product[];
}

const STYLE = `
  body { margin: 0; background: #faf7f2; color: #2b2a28; font: 18px/1.5 system-ui, 'Liberation Sans', sans-serif }
  nav { display: flex; gap: 2rem; padding: 1.2rem max(2rem, 50vw - 30rem); background: #23443a; color: #fff }
  nav a { color: inherit; text-decoration: none }
  nav a:first-child { margin-right: auto; font-weight: bold }
  main { max-width: 60rem; margin: 3rem auto; padding: 0 2rem }
  section { display: grid; grid-template-columns: repeat(auto-fit, minmax(14rem, 1fr)); gap: 2rem }
  article, .panel { padding: 1.5rem; border-radius: 12px; background: #fff; box-shadow: 0 2px 10px #0001 }
  article div { height: 9rem; border-radius: 8px }
  .panel { display: grid; gap: 1rem; max-width: 26rem }
  .row { display: flex; justify-content: space-between }
  input { display: block; box-sizing: border-box; width: 100%; padding: .5rem; font: inherit }
  button { padding: .6rem 1.2rem; border: 0; border-radius: 8px; background: #23443a; color: #fff; font: inherit }
  [role=alert] { padding: 1rem; border-radius: 8px; background: #fde8e4; color: #9c2a16 }`;

export function homePage(visitor: Visitor): string {
  const cards = PRODUCTS.map(
    (product) => `<article>
      <div style="background: linear-gradient(135deg, ${product.colour}, ${product.colour}66)"></div>
      <h2>${product.name}</h2><p>${product.blurb} <b>${price([product])}</b></p>
      <form method="post" action="/cart">
        <button name="product" value="${product.id}">Add ${product.name} to cart</button>
      </form>
    </article>`,
  );
  return page(visitor, 'Loose-leaf tea', `<section>${cards.join('')}</section>`);
}

export function loginPage(visitor: Visitor, refused: boolean): string {
  const form = `<form class="panel" method="post" action="/login">
    ${refused ? '<p role="alert">Wrong user or password. Try demo and demo.</p>' : ''}
    <label>User <input name="user"></label>
    <label>Password <input name="password" type="password"></label>
    <button>Sign in</button>
  </form>`;
  return page(visitor, 'Sign in', form);
}

export function cartPage(visitor: Visitor): string {
  if (visitor.cart.length === 0) return page(visitor, 'Your cart', '<p>Nothing here yet.</p>');
  const rows = visitor.cart.map((product) => `<div class="row">${product.name} <span>${price([product])}</span></div>`);
  const form = `<form class="panel" method="post" action="/checkout">
    ${rows.join('')}
    <b class="row">Total <span data-testid="total">${price(visitor.cart)}</span></b>
    <button>Place order</button>
  </form>`;
  return page(visitor, 'Your cart', form);
}

/** `content` is HTML. Nothing that a visitor typed is ever shown. */
export function page({ signedIn, cart }: Visitor, heading: string, content: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<link rel="icon" href="data:,">
<title>${heading} - Demo Shop</title>
<style>${STYLE}</style>
<nav>
  <a href="/">Demo Shop</a>
  ${signedIn ? '<span>Signed in as demo</span>' : '<a href="/login">Sign in</a>'}
  <a href="/cart">Cart (<span data-testid="cart-count">${cart.length}</span>)</a>
</nav>
<main><h1>${heading}</h1>${content}</main>
</html>`;
}
