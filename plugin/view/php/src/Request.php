<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** The request's parameters, each held to its shape before anything uses it. */
final class Request
{
    /** What `parameter` gives for one that is a list. */
    public const LIST = '[]';

    /** A parameter of one of the console's own pages, from where that page takes it. */
    public static function parameter(string $name): string
    {
        $value = $_POST[$name] ?? $_GET[$name] ?? '';
        return is_string($value) ? $value : self::LIST;
    }

    /** @return array<string, mixed> */
    public static function json(string $name): array
    {
        $value = json_decode(self::parameter($name), true);
        return is_array($value) ? $value : throw new Refusal('The request did not arrive whole. Try again.', 400);
    }

    public static function text(string $name, string $pattern): string
    {
        $value = $_GET[$name] ?? '';
        if (!is_string($value) || preg_match("/^(?:$pattern)$/Du", $value) !== 1) {
            throw new Refusal("The address has a \"$name\" that makes no sense. Check that it was copied whole.", 400);
        }
        return $value;
    }

    public static function number(string $name): int
    {
        return (int) self::text($name, '[0-9]{1,15}');
    }

    /** @return list<int> */
    public static function numbers(string $name, int $most): array
    {
        $more = $most - 1;
        return array_map('intval', explode(',', self::text($name, "[0-9]{1,10}(?:,[0-9]{1,10}){0,$more}")));
    }

    public static function requireCsrfToken(): void
    {
        $token = $_POST['token'] ?? null;
        if (!is_string($token) || !hash_equals(Console::csrfToken(), $token)) {
            throw new Refusal('This page is from an earlier login. Reload it, and try again.', 403);
        }
    }
}
