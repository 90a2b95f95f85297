<?php

// The Playwright package copies this file among the console's wizards, which every way into Discovery loads. That puts
// its guard before requests that load no extension, such as those to ajax.php. Without the package it does nothing.

declare(strict_types=1);

// Discovery's first page expects a class of this file's name, and shows no button for one that is empty.
class_alias((new class {
    public function isEmpty(): bool
    {
        return true;
    }
})::class, 'PlaywrightGuard');

(static function (string $view): void {
    if (is_file("$view/guard.php")) {
        require_once "$view/autoload.php";
        PandoraPlaywright\Guard::check();
    }
})(__DIR__ . '/../../attachment/discovery/pandorafms.playwright.1/view');
