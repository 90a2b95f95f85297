<?php

declare(strict_types=1);

namespace PandoraPlaywright;

// Once the view is in the menu, the console includes this file on every page, through loader.php.
require_once __DIR__ . '/autoload.php';

if (Console::hasUser()) {
    Menu::register();
    Package::installGuard();
}
