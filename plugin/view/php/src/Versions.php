<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** The last saves of each task. A version's content is the JSON of `Version` in browser/editor/api.ts. */
final class Versions
{
    private const KEPT = 20;

    /** Not within a transaction, which this would end. */
    public static function prepare(): void
    {
        Database::change('CREATE TABLE IF NOT EXISTS tplaywright_version (
            id_rt INT UNSIGNED, number INT UNSIGNED, id_user VARCHAR(255), utimestamp BIGINT, content MEDIUMTEXT,
            PRIMARY KEY (id_rt, number), FOREIGN KEY (id_rt) REFERENCES trecon_task (id_rt) ON DELETE CASCADE
        ) DEFAULT CHARSET=utf8mb4');
    }

    /** @return list<array{number: int, user: string, at: int}> The newest first. */
    public static function of(Task $task): array
    {
        return Database::rows(
            'SELECT number, id_user AS user, utimestamp * 1000 AS at FROM tplaywright_version
            WHERE id_rt = ? ORDER BY number DESC',
            [$task->id],
        );
    }

    public static function content(Task $task, int $number): ?string
    {
        $sql = 'SELECT content FROM tplaywright_version WHERE id_rt = ? AND number = ?';
        return Database::row($sql, [$task->id, $number])['content'] ?? null;
    }

    /** Keeps what the form shows, less its secrets, unless the latest version has just that. No `$user` is unknown. */
    public static function add(Task $task, TaskForm $form, string $user): void
    {
        $sealed = array_filter(array_column($form->answer['fields'], 'sealed', 'macro'));
        $content = Reply::encode([
            'v' => 1,
            'name' => $task->name,
            'groupId' => $task->groupId,
            'interval' => $task->interval,
            'values' => array_diff_key($form->answer['values'], $sealed),
        ]);
        $latest = self::of($task)[0]['number'] ?? 0;
        if (self::content($task, $latest) !== $content) {
            $row = ['number' => $latest + 1, 'id_user' => $user, 'utimestamp' => time(), 'content' => $content];
            Database::insert('tplaywright_version', ['id_rt' => $task->id] + $row);
            $sql = 'DELETE FROM tplaywright_version WHERE id_rt = ? AND number <= ?';
            Database::change($sql, [$task->id, $latest + 1 - self::KEPT]);
        }
    }
}
