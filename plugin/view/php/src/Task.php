<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** One of this package's Discovery tasks. */
final class Task
{
    private function __construct(
        public int $id,
        public string $name,
        public int $groupId,
        public string $state,
    ) {
    }

    public static function withMd5(?string $md5): ?self
    {
        $row = $md5 === null ? null : Database::row(
            'SELECT t.id_rt, t.name, t.id_group, t.status, t.utimestamp, t.disabled, t.setup_complete
            FROM trecon_task t JOIN tdiscovery_apps app USING (id_app)
            WHERE app.short_name = ? AND MD5(t.id_rt) = ?',
            [Console::PACKAGE, $md5],
        );
        return $row ? new self($row['id_rt'], Console::plain($row['name']), $row['id_group'], self::state($row)) : null;
    }

    /** SQL for the md5 of the task that made the run record in `$column`. */
    public static function md5In(string $column): string
    {
        return "SUBSTRING($column, INSTR($column, '\"task\":\"') + 8, 32)";
    }

    /** False while a run is going: the server would forget the order when that run ends. */
    public function force(): bool
    {
        if ($this->state === 'stopped') {
            throw new Refusal('The task is disabled, or its set-up is not complete. Mend that in Discovery.', 409);
        }
        if ($this->state === 'running') {
            return false;
        }
        require_once Console::setting('homedir') . '/include/functions_servers.php';
        \servers_force_recon_task($this->id);
        Console::audit("Forced task #$this->id");
        return true;
    }

    /**
     * A positive status is progress. Forcing sets it to 1 and clears the time, which the server sets when it begins.
     *
     * @param array<string, mixed> $row
     */
    private static function state(array $row): string
    {
        return match (true) {
            $row['disabled'] !== 0 || $row['setup_complete'] !== 1 => 'stopped',
            $row['status'] <= 0 => 'idle',
            $row['utimestamp'] === 0 => 'queued',
            default => 'running',
        };
    }
}
