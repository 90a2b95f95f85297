<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** When this package's tasks were paused or suspended. Pandora keeps only whether they are now. */
final class Pauses
{
    private const STOPPED = "SELECT t.id_rt, IF(t.disabled, 'paused', 'suspended') AS state
        FROM trecon_task t JOIN tdiscovery_apps app USING (id_app)
        WHERE app.short_name = ? AND (t.disabled OR NOT t.setup_complete)";

    /** Begins and ends pauses to match the tasks. One that lasts has a `date_to` of 0. */
    public static function note(): void
    {
        Database::change('CREATE TABLE IF NOT EXISTS tplaywright_pause (
            id_rt INT UNSIGNED, state VARCHAR(20), date_from BIGINT, date_to BIGINT,
            PRIMARY KEY (id_rt, date_to)) DEFAULT CHARSET=utf8mb4');
        Database::change(
            'UPDATE IGNORE tplaywright_pause p
                LEFT JOIN (' . self::STOPPED . ') stopped
                ON stopped.id_rt = p.id_rt AND (stopped.state = \'paused\') = (p.state = \'paused\')
            SET p.date_to = ? WHERE p.date_to = 0 AND stopped.id_rt IS NULL',
            [Console::PACKAGE, time()],
        );
        Database::change(
            'INSERT IGNORE INTO tplaywright_pause SELECT id_rt, state, ?, 0 FROM (' . self::STOPPED . ') stopped',
            [time(), Console::PACKAGE],
        );
    }

    /**
     * Gives each agent those of its task that reach past `$from`, in epoch seconds.
     *
     * @param array<int, Agent> $agents
     */
    public static function addTo(array $agents, int $from): void
    {
        $byTask = [];
        $sql = 'SELECT * FROM tplaywright_pause WHERE date_to = 0 OR date_to > ? ORDER BY date_from';
        foreach (Database::rows($sql, [$from]) as $row) {
            $byTask[md5((string) $row['id_rt'])][] = [
                'state' => $row['state'],
                'from' => $row['date_from'] * 1000,
                'to' => $row['date_to'] * 1000 ?: null,
            ];
        }
        foreach ($byTask === [] ? [] : $agents as $agent) {
            $agent->pauses = $byTask[$agent->taskMd5() ?? ''] ?? [];
        }
    }
}
