<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/**
 * A task's values, for the editor and the wizard alike. The program decides what is shown and what is stored
 * (wizard/task-form.ts). This reads and writes the rows, and checks the rights.
 */
final class TaskForm
{
    private const TABLE = 'tdiscovery_apps_tasks_macros';

    /** @var array<string, string> By macro, for the macros that the package defines. */
    public array $stored;

    /** @var array<string, mixed> The program's latest answer. */
    public array $answer = [];

    /** Without a task, the values are the defaults. */
    public function __construct(private ?Task $task)
    {
        $defaults = Package::definition()['discovery_extension_definition']['default_value'];
        $rows = Database::rows('SELECT macro, value FROM ' . self::TABLE . ' WHERE id_task = ?', [$task?->id ?? -1]);
        $saved = array_map([Console::class, 'plain'], array_column($rows, 'value', 'macro'));
        $this->stored = array_merge($defaults, array_intersect_key($saved, $defaults));
    }

    /**
     * Runs `$action` on a task's form while nobody else can save that task. All that it writes is stored, or nothing.
     *
     * @param callable(self, Task): mixed $action
     */
    public static function locked(int $id, callable $action): mixed
    {
        Versions::prepare();
        return Database::transaction(static function () use ($id, $action): mixed {
            Database::rows('SELECT 1 FROM trecon_task WHERE id_rt = ? FOR UPDATE', [$id]);
            $task = Task::withId($id) ?? throw new Refusal('Somebody has deleted this task.', 404);
            return $action(new self($task), $task);
        });
    }

    /** Makes the form ready to be shown, and seals any secret that an earlier version stored in the clear. */
    public function open(): self
    {
        $this->answer = Package::ask('task-form', ['stored' => $this->stored]);
        if ($this->task !== null) {
            $this->write($this->task, $this->answer['changes']);
        }
        return $this;
    }

    /** Changes with anything that a form can change. */
    public function revision(): string
    {
        $task = $this->task;
        return md5(serialize([$task?->name, $task?->groupId, $task?->interval, $task?->serverId, $this->stored]));
    }

    public function requireRevision(string $revision): void
    {
        if ($revision !== $this->revision()) {
            $who = Versions::of($this->task)[0]['user'] ?? '';
            throw new Refusal(($who ?: 'Somebody') . ' has saved this task since you opened it.', 409);
        }
    }

    /**
     * Takes in what was typed, or refuses it. Nothing is stored yet.
     *
     * @param array<string, string> $typed
     */
    public function fill(array $typed, bool $isCopy = false): self
    {
        $request = ['stored' => $this->stored, 'typed' => (object) $typed, 'isCopy' => $isCopy];
        $this->answer = Package::ask('task-form', $request);
        if ($this->answer['problems'] !== []) {
            throw new Refusal(implode("\n", $this->answer['problems']), 422);
        }
        array_map([Rights::class, 'requireGrant'], $this->answer['grants']);
        array_map([self::class, 'requireDeliverable'], $this->answer['grants']);
        return $this;
    }

    /**
     * Stores what was typed in the form's own task. The state before it becomes a version, unless it is one.
     *
     * @param array<string, string> $typed
     */
    public function save(array $typed): void
    {
        Versions::add($this->task, $this->open(), '');
        $changes = $this->fill($typed)->answer['changes'];
        Alerts::replace($this->task, $this->stored, $changes);
        $this->write($this->task, $changes);
    }

    /**
     * Makes a task of what `fill` took in.
     *
     * @param array<string, string> $more Values that no form has.
     */
    public function saveAsNew(Definition $definition, array $more = []): Task
    {
        $this->task = Task::create($definition);
        $this->write($this->task, $more + $this->answer['changes'] + $this->stored);
        $this->write($this->task, Package::definition()['tempfile_confs']['file'], true);
        return $this->task;
    }

    /**
     * Pandora's server throws on a credential with a character outside Latin-1, and never runs that task again.
     *
     * @param array{kind: string, name: string, value: string} $grant
     */
    private static function requireDeliverable(array $grant): void
    {
        $login = $grant['kind'] !== 'credential' ? null : Database::row(
            "SELECT CONCAT_WS(' ', username, password) AS text FROM tcredential_store WHERE identifier = ?",
            [Console::stored($grant['value'])],
        );
        if (preg_match('/[^\x{0}-\x{ff}]/u', Console::plain($login['text'] ?? '')) === 1) {
            throw new Refusal("\"{$grant['name']}\" names a credential with a character outside Latin-1, such as €, "
                . "which Pandora's server cannot hand over. Type the password in this form instead.", 422);
        }
    }

    /** @param array<string, string> $values */
    private function write(Task $task, array $values, bool $areTemplates = false): void
    {
        // For a value of one of the console's lists, the server hands over the entry that it names.
        $lists = array_filter(array_column($this->answer['fields'], 'select_data', 'macro'), 'is_string');
        foreach ($values as $macro => $value) {
            $type = $value === '' ? 'custom' : $lists[$macro] ?? 'custom';
            Database::change(
                'REPLACE INTO ' . self::TABLE . ' (id_task, macro, type, value, temp_conf) VALUES (?, ?, ?, ?, ?)',
                [$task->id, $macro, $type, Console::stored($value), (int) $areTemplates],
            );
        }
        $this->stored = array_merge($this->stored, $areTemplates ? [] : $values);
    }
}
