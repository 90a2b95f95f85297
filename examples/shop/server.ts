import { createShop } from './shop.ts';

const port = Number(process.env.PORT ?? 8080);
const host = process.env.HOST ?? '127.0.0.1';

createShop().listen(port, host, () => console.log(`The demo shop is at http://${host}:${port}`));
