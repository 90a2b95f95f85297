<?php

// Checks who opens and saves the Playwright package's tasks in the Discovery wizard. The package copies this file into
// the console's extensions. The code stays in the package, so an upgrade replaces it, and without it nothing happens.

declare(strict_types=1);

(static function (string $guard): void {
    if (is_file($guard)) {
        require_once $guard;
    }
})(__DIR__ . '/../attachment/discovery/pandorafms.playwright.1/view/guard.php');
