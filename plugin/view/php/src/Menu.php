<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** The view's entry in the console's menu, and its tab on each transaction's agent. */
final class Menu
{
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

    /** Runs on every page of the console, so only a few of them cost a query. */
    public static function register(): void
    {
        // Tasks are paused and downtimes scheduled on these pages, and everyone passes the home page.
        $page = $_GET['sec2'] ?? '';
        if (is_string($page) && preg_match('#^$|servers/discovery|planned_downtime#D', $page) === 1) {
            Transactions::note();
        }
        \extensions_add_operation_menu_option('Transactions', 'estado', null, 'N/A', 'view');
        \extensions_add_main_function([Page::class, 'drawWithHeader']);

        $onAgentPage = $page === 'operation/agentes/ver_agente';
        $id = filter_var($_REQUEST['id_agente'] ?? '', FILTER_VALIDATE_INT);
        $agent = $onAgentPage && $id !== false ? Agents::withIds([$id])[0] ?? null : null;
        if ($agent !== null) {
            $draw = static function () use ($agent): void {
                Page::draw($agent->name);
            };
            \extensions_add_opemode_tab_agent('playwright_transaction', 'Transaction', 'images/wux@svg.svg', $draw);
        }
    }

    private static function loader(): string
    {
        return Console::setting('homedir') . '/extensions/playwright_transactions.php';
    }
}
