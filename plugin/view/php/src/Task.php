<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** One of this package's Discovery tasks. */
final class Task
{
    /** Pandora's type for a task of an uploaded application. */
    private const APPLICATION = 15;

    public int $id;
    public string $md5;
    public string $name;
    public int $groupId;
    public int $serverId;

    /** In seconds; 0 for a task that is run by hand. */
    public int $interval;
    public string $state;
    public bool $paused;

    /** @param array<string, mixed> $row */
    private function __construct(array $row)
    {
        $this->id = $row['id_rt'];
        $this->md5 = md5((string) $this->id);
        $this->name = Console::plain($row['name']);
        $this->groupId = $row['id_group'];
        $this->serverId = $row['id_recon_server'];
        $this->interval = $row['interval_sweep'];
        $this->paused = $row['disabled'] !== 0;
        // A positive status is progress. Forcing sets it to 1 and clears the time, which the server sets at the start.
        $this->state = match (true) {
            $this->paused || $row['setup_complete'] !== 1 => 'stopped',
            $row['status'] <= 0 => 'idle',
            $row['utimestamp'] === 0 => 'queued',
            default => 'running',
        };
    }

    /** @return list<self> Without the trials. */
    public static function all(): array
    {
        return self::where('t.field2 != ? ORDER BY t.id_rt', Trials::MARK);
    }

    public static function withId(int $id): ?self
    {
        return self::where('t.id_rt = ?', $id)[0] ?? null;
    }

    public static function withMd5(?string $md5): ?self
    {
        return $md5 === null ? null : self::where('MD5(t.id_rt) = ?', $md5)[0] ?? null;
    }

    /** Adds a task that has no values yet. */
    public static function create(Definition $definition): self
    {
        $app = Database::row('SELECT id_app FROM tdiscovery_apps WHERE short_name = ?', [Console::PACKAGE])['id_app'];
        $columns = ['id_app' => $app, 'type' => self::APPLICATION, 'status' => 1, 'utimestamp' => 0];
        return self::withId(Database::insert('trecon_task', $definition->columns() + $columns));
    }

    /** SQL for the md5 of the task that made the run record in `$column`. */
    public static function md5In(string $column): string
    {
        return "SUBSTRING($column, INSTR($column, '\"task\":\"') + 8, 32)";
    }

    /** SQL for a table of each transaction's agent, `id_agente`, and the md5 of the `task` of its latest run. */
    public static function agentsTable(): string
    {
        return '(SELECT rm.id_agente, ' . self::md5In('re.datos') . " AS task
            FROM tagente_modulo rm JOIN tagente_estado re USING (id_agente_modulo)
            WHERE rm.nombre = '" . Console::stored('Run record') . "' AND NOT rm.delete_pending)";
    }

    /** @return list<int> Those whose latest run is this task's, and that the user may manage. */
    public function agentIds(): array
    {
        $rows = Database::rows('SELECT id_agente FROM ' . self::agentsTable() . ' r WHERE task = ?', [$this->md5]);
        $mayManage = static fn (int $id): bool => \agents_check_access_agent($id, 'AW') === true;
        return array_values(array_filter(array_column($rows, 'id_agente'), $mayManage));
    }

    /** False while a run is going: the server would forget the order when that run ends. */
    public function force(): bool
    {
        if ($this->state === 'stopped') {
            throw new Refusal('The task is paused, or its set-up is not complete. Resume it under Tasks.', 409);
        }
        if ($this->state === 'running') {
            return false;
        }
        require_once Console::setting('homedir') . '/include/functions_servers.php';
        \servers_force_recon_task($this->id);
        Console::audit("Forced task #$this->id");
        return true;
    }

    /** Resuming also completes a set-up that was left half way. */
    public function pause(bool $paused): void
    {
        Database::update('trecon_task', ['disabled' => (int) $paused, 'setup_complete' => 1], 'id_rt', $this->id);
        $this->audit($paused ? 'Paused' : 'Resumed');
    }

    /** An agent cannot be in group 0, All, so for that one they stay where they are. */
    public function moveAgentsTo(int $groupId): void
    {
        if ($groupId !== $this->groupId) {
            $agents = Database::ids($groupId === 0 ? [] : $this->agentIds());
            Database::change("UPDATE tagente SET id_grupo = ? WHERE id_agente IN $agents", [$groupId]);
            $this->audit("Moved, from group $this->groupId to group $groupId and with its agents,");
        }
    }

    public function delete(bool $withAgents): void
    {
        Alerts::removeFrom($this, (new TaskForm($this))->stored);
        array_map([Console::class, 'deleteAgent'], $withAgents ? $this->agentIds() : []);
        Database::change('DELETE FROM trecon_task WHERE id_rt = ?', [$this->id]);
        $this->audit($withAgents ? 'Deleted, with its agents,' : 'Deleted');
    }

    public function audit(string $done): void
    {
        Console::audit("$done task #$this->id ($this->name)");
    }

    /** @return list<self> */
    private static function where(string $condition, int|string $value): array
    {
        $rows = Database::rows(
            "SELECT t.id_rt, t.name, t.id_group, t.id_recon_server, t.interval_sweep, t.status, t.utimestamp,
                t.disabled, t.setup_complete
            FROM trecon_task t JOIN tdiscovery_apps app USING (id_app) WHERE app.short_name = ? AND $condition",
            [Console::PACKAGE, $value],
        );
        return array_map(static fn (array $row): self => new self($row), $rows);
    }
}
