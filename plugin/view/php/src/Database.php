<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** Prepared statements on the console's own connection, whose helpers take only finished SQL. */
final class Database
{
    /**
     * @param list<int|string> $values
     * @return list<array<string, mixed>>
     */
    public static function rows(string $sql, array $values = []): array
    {
        return self::execute($sql, $values)->get_result()->fetch_all(MYSQLI_ASSOC);
    }

    /**
     * Returns how many rows it changed.
     *
     * @param list<int|string> $values
     */
    public static function change(string $sql, array $values = []): int
    {
        return (int) self::execute($sql, $values)->affected_rows;
    }

    /**
     * @param list<int|string> $values
     * @return ?array<string, mixed>
     */
    public static function row(string $sql, array $values = []): ?array
    {
        return self::rows("$sql LIMIT 1", $values)[0] ?? null;
    }

    /**
     * The right side of an `IN`, which matches nothing if there are no ids.
     *
     * @param list<int|string> $ids
     */
    public static function ids(array $ids): string
    {
        return '(' . implode(',', array_map('intval', $ids ?: [-1])) . ')';
    }

    /** @param list<int|string> $values */
    private static function execute(string $sql, array $values): \mysqli_stmt
    {
        $statement = $GLOBALS['config']['dbconnection']->prepare($sql);
        if ($statement && $values !== []) {
            $types = array_map(static fn (int|string $value): string => is_int($value) ? 'i' : 's', $values);
            $statement->bind_param(implode($types), ...$values);
        }
        if (!$statement || !$statement->execute()) {
            throw new \RuntimeException($GLOBALS['config']['dbconnection']->error);
        }
        return $statement;
    }
}
