<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** What the console keeps in its global `$config` and its session. */
final class Console
{
    public const PACKAGE = 'pandorafms.playwright.1';

    /** False for a file that was asked for directly, and for the user that a public dashboard's link stands in for. */
    public static function hasUser(): bool
    {
        return function_exists('check_acl') && self::user() !== '' && !isset($_REQUEST['auth_hash']);
    }

    public static function user(): string
    {
        return self::setting('id_user');
    }

    public static function setting(string $name): string
    {
        return (string) ($GLOBALS['config'][$name] ?? '');
    }

    /** A name as it was typed. The console stores names as HTML entities. */
    public static function plain(?string $stored): string
    {
        return (string) \io_safe_output($stored ?? '');
    }

    public static function stored(string $plain): string
    {
        return (string) \io_safe_input($plain);
    }

    /** Each of the console's own tokens voids the one before, so a second tab would break the first. */
    public static function csrfToken(): string
    {
        return hash_hmac('sha256', self::PACKAGE . self::user(), (string) session_id());
    }

    public static function deleteAgent(int $id): void
    {
        require_once self::setting('homedir') . '/include/functions_agents.php';
        \agents_delete_agent($id);
    }

    public static function audit(string $what): void
    {
        \db_pandora_audit('Playwright transactions', $what);
    }
}
