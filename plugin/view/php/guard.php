<?php

declare(strict_types=1);

namespace PandoraPlaywright;

// The console includes this file before every page, through guard-loader.php.
require_once __DIR__ . '/autoload.php';

if (Console::hasUser()) {
    Package::installGuard();
    Guard::check();
    Menu::registerAlways();
}
