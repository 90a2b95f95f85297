<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** The element that the script draws in, and the script. */
final class Page
{
    public const ADDRESS = 'index.php?sec=estado&sec2=' . self::FOLDER . '/transactions';

    private const FOLDER = 'attachment/discovery/' . Console::PACKAGE . '/view';
    private const API = 'ajax.php?page=' . self::FOLDER . '/api';

    public static function drawWithHeader(): void
    {
        $breadcrumbs = [['link' => '', 'label' => \__('Monitoring')], ['link' => '', 'label' => \__('Views')]];
        \ui_print_standard_header('Transactions', '', false, '', false, [], $breadcrumbs);
        self::draw(null);
    }

    /** On an agent's tab, `$agent` is that agent's name. */
    public static function draw(?string $agent): void
    {
        $isGuarded = Package::installGuard();
        Package::maintain();
        $setup = Reply::encode([
            'api' => self::API,
            'editorApi' => Rights::anywhere('AW') ? 'ajax.php?page=' . self::FOLDER . '/editor' : null,
            'codeEditor' => self::scriptAddress('code-editor'),
            'unguarded' => !$isGuarded && Rights::isAdministrator(),
            'token' => Console::csrfToken(),
            'dark' => Console::setting('style') === 'pandora_black',
            'agent' => $agent,
            'inMenu' => Rights::isAdministrator() ? Menu::isAdded() : null,
        ]);
        printf(
            '<div id="playwright-transactions" data-setup="%s">Loading. If this stays, reload the page.</div>'
                . '<script src="%s"></script>',
            htmlspecialchars($setup, ENT_QUOTES),
            htmlspecialchars(self::scriptAddress('script'), ENT_QUOTES),
        );
    }

    /** The build writes each as one line of PHP, so that asking for it directly gives nothing, and then the script. */
    public static function sendScript(string $name): void
    {
        Reply::lasting(explode("\n", (string) file_get_contents(__DIR__ . "/../$name.php"), 2)[1], 'text/javascript');
    }

    private static function scriptAddress(string $name): string
    {
        return self::API . "&action=$name&version=" . hash_file('crc32b', __DIR__ . "/../$name.php");
    }
}
