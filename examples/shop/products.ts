export interface Product {
  id: string;
  name: string;
  blurb: string;
  cents: number;
  colour: string;
  /** The shop's planted bug: a sold-out product can go in the cart, and fails only at the checkout. */
  soldOut?: true;
}

export const PRODUCTS: readonly Product[] = [
  { id: 'sencha', name: 'Sencha', blurb: 'Grassy and bright. 100 g.', cents: 850, colour: '#7cae5f' },
  { id: 'rooibos', name: 'Rooibos', blurb: 'Sweet, with no caffeine. 100 g.', cents: 620, colour: '#c8623a' },
  { id: 'oolong', name: 'Oolong', blurb: 'Roasted and floral. 50 g.', cents: 1400, colour: '#d6a13c', soldOut: true },
];

export function price(products: readonly Product[]): string {
  return `€${(products.reduce((sum, { cents }) => sum + cents, 0) / 100).toFixed(2)}`;
}
