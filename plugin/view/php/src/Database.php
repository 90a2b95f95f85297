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
     * Returns the new row's id.
     *
     * @param array<string, int|string> $row
     */
    public static function insert(string $table, array $row): int
    {
        return (int) self::execute("INSERT INTO $table SET " . self::assignments($row), array_values($row))->insert_id;
    }

    /** @param array<string, int|string> $row */
    public static function update(string $table, array $row, string $key, int $id): void
    {
        self::execute("UPDATE $table SET " . self::assignments($row) . " WHERE $key = ?", [...array_values($row), $id]);
    }

    /** Undoes what `$action` wrote if it throws. */
    public static function transaction(callable $action): mixed
    {
        $connection = $GLOBALS['config']['dbconnection'];
        $connection->begin_transaction();
        try {
            $result = $action();
            $connection->commit();
            return $result;
        } catch (\Throwable $thrown) {
            $connection->rollback();
            throw $thrown;
        }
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

    /** @param array<string, int|string> $row */
    private static function assignments(array $row): string
    {
        return implode(' = ?, ', array_keys($row)) . ' = ?';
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
