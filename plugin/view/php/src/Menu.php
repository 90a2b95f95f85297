<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** The view's entry in the console's menu, and its tab on each transaction's agent. */
final class Menu
{
    private const TAB = 'playwright_transaction';

    public static function isAdded(): bool
    {
        return is_file(self::loader());
    }

    public static function set(bool $added): void
    {
        if ($added === self::isAdded()) {
            return;
        }
        $loader = self::loader();
        if (!($added ? @copy(dirname(__DIR__) . '/loader.php', $loader) : @unlink($loader))) {
            throw new Refusal('The web server may not write to ' . dirname($loader) . '. Give it that right.', 500);
        }
        Console::audit($added ? 'Added Transactions to the menu' : 'Removed Transactions from the menu');
    }

    public static function register(): void
    {
        \extensions_add_operation_menu_option('Transactions', 'estado', null, 'N/A', 'view');
        \extensions_add_main_function([Page::class, 'drawWithHeader']);
    }

    /** Runs on every page of the console, with or without the menu entry, so only a few of them cost a query. */
    public static function registerAlways(): void
    {
        // Downtimes are scheduled on their page, and everyone passes the home page.
        $page = $_GET['sec2'] ?? '';
        if (is_string($page) && preg_match('#^$|planned_downtime#D', $page) === 1) {
            Transactions::note();
        }
        if ($page === 'extensions/playwright_transactions' && !self::isAdded()) {
            $query = array_diff_key($_GET, ['sec' => '', 'sec2' => '']);
            header('Location: ' . Page::ADDRESS . '&' . http_build_query($query));
        }

        $onAgentPage = $page === 'operation/agentes/ver_agente';
        $id = filter_var($_REQUEST['id_agente'] ?? '', FILTER_VALIDATE_INT);
        $agent = $onAgentPage && $id !== false ? Agents::withIds([$id])[0] ?? null : null;
        if ($agent !== null) {
            $draw = static function () use ($agent): void {
                Page::draw($agent->name);
            };
            \extensions_add_opemode_tab_agent(self::TAB, 'Transaction', 'images/wux@svg.svg', $draw);
            // That tab shows this page in a frame, and the console refuses it to a user who may only read.
            $address = Database::row('SELECT url_address FROM tagente WHERE id_agente = ?', [$id])['url_address'];
            if (($_GET['tab'] ?? '') === 'url_address' && str_contains($address ?? '', Console::PACKAGE)) {
                $_GET = ['tab' => 'extension', 'id_extension' => self::TAB] + $_GET;
            }
        }
    }

    private static function loader(): string
    {
        return Console::setting('homedir') . '/extensions/playwright_transactions.php';
    }
}
