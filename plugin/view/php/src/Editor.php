<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** The requests of the editor and the list of tasks. browser/editor/api.ts has the shape of each. */
final class Editor
{
    public static function serve(): void
    {
        $action = Request::text('action', '[a-z-]+');
        if ($action === 'guard') {
            // Each page of the wizard asks for this as a picture, since no other code of ours runs on its first.
            Package::installGuard();
            Package::maintain();
            http_response_code(204);
            return;
        }
        Rights::requireManaging(null);
        Reply::json(match ($action) {
            'tasks' => self::tasks(),
            'open' => self::open(self::task(false)),
            'version' => json_decode(Versions::content(self::task(), Request::number('number')) ?? 'null'),
            'trial' => json_decode(self::trial()->progress() ?? 'null'),
            default => self::change($action),
        });
    }

    private static function change(string $action): mixed
    {
        Request::requireCsrfToken();
        $answer = match ($action) {
            'save' => self::save(self::task(false), Request::json('draft')),
            'try' => self::try(self::task(false), Request::json('draft')),
            'stop' => self::trial()->stop(),
            'run' => self::task()->force(),
            'pause', 'resume' => self::task()->pause($action === 'pause'),
            'delete' => self::task()->delete(Request::text('agents', 'true|false') === 'true'),
            'delete-agent' => self::deleteRetired(Agents::named(Request::text('agent', '.{1,600}'))),
            default => throw new Refusal('This page is older than the package. Reload it.', 400),
        };
        Package::maintain();
        return $answer;
    }

    private static function task(bool $isNeeded = true): ?Task
    {
        $id = Request::text('task', $isNeeded ? '[0-9]{1,10}' : '[0-9]{0,10}');
        if ($id === '') {
            return null;
        }
        $task = Task::withId((int) $id) ?? throw new Refusal('There is no such task. It may have been deleted.', 404);
        Rights::requireManaging($task->groupId);
        return $task;
    }

    private static function trial(): Trials
    {
        return new Trials(Request::text('trial', '[0-9a-z-]{8,64}'));
    }

    /** @return array<string, mixed> */
    private static function tasks(): array
    {
        $mayManage = static fn (Task $task): bool => Rights::has('AW', $task->groupId);
        return ['tasks' => array_values(array_filter(Task::all(), $mayManage)), 'groups' => self::groups()];
    }

    /** @return list<array{id: int|string, name: string}> */
    private static function groups(): array
    {
        $managed = Rights::managedGroups();
        return self::choices("SELECT id_grupo AS id, nombre AS name FROM tgrupo WHERE id_grupo IN $managed");
    }

    /** @return list<array{id: int|string, name: string}> */
    private static function choices(string $sql): array
    {
        $plain = static fn (int|string $value): int|string => is_int($value) ? $value : Console::plain($value);
        $rows = Database::rows("$sql ORDER BY name");
        return array_map(static fn (array $row): array => array_map($plain, $row), $rows);
    }

    /** @return array<string, mixed> */
    private static function open(?Task $task): array
    {
        $open = static fn (TaskForm $form): TaskForm => $form->open();
        $form = $task === null ? $open(new TaskForm(null)) : TaskForm::locked($task->id, $open);
        $inGroups = 'id_group IN ' . Rights::managedGroups();
        return array_intersect_key($form->answer, array_flip(['fields', 'values', 'notices'])) + [
            'task' => $task,
            'revision' => $form->revision(),
            'versions' => $task === null ? [] : Versions::of($task),
            'alert' => Alerts::chosenIn($form->stored),
            'recipients' => Alerts::recipients(),
            'groups' => self::groups(),
            'servers' => Definition::servers(),
            'lists' => [
                'alert_templates' => self::choices("SELECT id, name FROM talert_templates WHERE $inGroups"),
                'credentials.custom' => self::choices("SELECT identifier AS id, identifier AS name
                    FROM tcredential_store WHERE product = 'CUSTOM' AND $inGroups"),
            ],
        ];
    }

    /**
     * Changes `$task`, or makes a new task: a copy of `$task`, if there is one. Then it is run.
     *
     * @param array<string, mixed> $draft
     * @return array<string, mixed>
     */
    private static function save(?Task $task, array $draft): array
    {
        $definition = new Definition($draft['name'], $draft['groupId'], $draft['interval'], $draft['serverId']);
        $typedIn = static function (TaskForm $form) use ($draft): array {
            $alert = ['to' => trim($draft['alert']['to']), 'after' => (int) $draft['alert']['after']];
            $isSame = $alert === Alerts::chosenIn($form->stored);
            $templates = $isSame ? [] : Alerts::values($alert['to'], $alert['after'], $draft['groupId']);
            return $templates + $draft['values'];
        };
        $change = static function (TaskForm $form, Task $task) use ($draft, $definition, $typedIn): Task {
            $form->requireRevision($draft['revision']);
            $form->save($typedIn($form));
            Database::update('trecon_task', $definition->columns(), 'id_rt', $task->id);
            $task->moveAgentsTo($definition->groupId);
            $saved = Task::withId($task->id);
            Versions::add($saved, $form, Console::user());
            $saved->audit('Saved');
            return $saved;
        };
        $create = static function () use ($task, $definition, $typedIn): Task {
            $form = new TaskForm($task);
            $saved = $form->fill($typedIn($form), true)->saveAsNew($definition);
            Versions::add($saved, $form, Console::user());
            $saved->audit($task === null ? 'Created' : "Copied task #$task->id as");
            return $saved;
        };
        Versions::prepare();
        $savedAt = Transactions::now();
        $saved = $task && !$draft['isCopy'] ? TaskForm::locked($task->id, $change) : Database::transaction($create);
        if ($saved->state === 'idle') {
            $saved->force();
        }
        return self::open($saved) + ['savedAt' => $savedAt];
    }

    /** @param array<string, mixed> $draft */
    private static function try(?Task $task, array $draft): void
    {
        $name = substr('Trial by ' . preg_replace('/[^\w.@-]/', '', Console::user()), 0, 60);
        $definition = new Definition($name, $draft['groupId'], 0, $draft['serverId']);
        $form = (new TaskForm($task))->fill($draft['values'], $draft['isCopy']);
        self::trial()->start($form, $definition, $task);
    }

    private static function deleteRetired(Agent $agent): void
    {
        $task = Task::withMd5($agent->taskMd5());
        if (!($task === null ? Rights::mayManage($agent) : Rights::mayManageTask($agent, $task))) {
            throw new Refusal("Deleting a transaction takes the right AW on its agent's group and its task's.", 403);
        }
        $verdict = json_decode($agent->module(Agent::RECORD)['value'] ?? '', true)['verdict'] ?? '';
        if ($task !== null && $verdict !== 'retired') {
            throw new Refusal('Its task still has this test. Remove the test there first.', 409);
        }
        Console::deleteAgent($agent->id);
        Console::audit("Deleted the retired transaction $agent->alias");
    }
}
