<?php

declare(strict_types=1);

namespace PandoraPlaywright;

// The console includes this file for ajax.php?page=attachment/discovery/<package>/view/editor.
require_once __DIR__ . '/autoload.php';

if (Console::hasUser()) {
    Reply::from([Editor::class, 'serve']);
}
