<?php

declare(strict_types=1);

require_once __DIR__ . '/functions.php';

session_start();
if (isset($_GET['login'])) {
    $_SESSION = ['user' => (string) $_GET['login'], 'style' => isset($_GET['dark']) ? 'pandora_black' : 'pandora'];
}
session_write_close();

$config = [
    'id_user' => $_SESSION['user'] ?? null,
    'style' => $_SESSION['style'] ?? 'pandora',
    'homedir' => dirname(__DIR__),
    'remote_config' => io_safe_input(dirname(__DIR__, 2) . '/spool'),
    'dbconnection' => new mysqli('localhost', 'root', '', 'pandora', 0, dirname(__DIR__, 2) . '/database/socket'),
    'timezone' => 'Europe/Madrid',
    'days_purge' => 45,
    'extension' => [],
];
$config['dbconnection']->set_charset('utf8mb4');

// Pandora refuses a request without a login with a web page, and status 200.
if ($config['id_user'] === null) {
    exit('<!doctype html><title>Log in</title><a href="index.php?login=admin">Log in as admin</a>');
}
