<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** The console checks only that a request has a login. The rest is decided here. */
final class Rights
{
    public static function requireReading(): void
    {
        if (self::groups() === []) {
            throw new Refusal('You may not see agents. Ask an administrator for a profile that can view them.', 403);
        }
    }

    /**
     * SQL that holds for the modules `m`, of agents `a`, that the user's groups and tags let them see. The modules show
     * the latest run, so the group of that run's task counts too.
     */
    public static function moduleCondition(): string
    {
        $groupsByTags = [];
        foreach (self::groups() as $id => $group) {
            $groupsByTags[implode(',', $group['tags']['agent_view'] ?? [])][] = $id;
        }
        $conditions = [];
        foreach ($groupsByTags as $tags => $ids) {
            $groups = Database::ids($ids);
            $condition = "(a.id_grupo IN $groups
                OR a.id_agente IN (SELECT id_agent FROM tagent_secondary_group WHERE id_group IN $groups))";
            if ($tags !== '') {
                $tagIds = Database::ids(explode(',', (string) $tags));
                $condition .= " AND m.id_agente_modulo IN
                    (SELECT id_agente_modulo FROM ttag_module WHERE id_tag IN $tagIds)";
            }
            $conditions[] = $condition;
        }
        $allowed = '(' . implode(' OR ', $conditions ?: ['FALSE']) . ')';
        return self::hiddenTasks() === [] ? $allowed : "$allowed AND a.id_agente NOT IN (SELECT rm.id_agente
            FROM tagente_modulo rm JOIN tagente_estado re USING (id_agente_modulo)
            WHERE rm.nombre = '" . Console::stored('Run record') . "' AND NOT " . self::runCondition('re.datos') . ')';
    }

    /** SQL that holds for the run records in `$column`, less those of tasks in groups that the user may not see. */
    public static function runCondition(string $column): string
    {
        $hidden = implode("','", self::hiddenTasks());
        return $hidden === '' ? 'TRUE' : '(' . Task::md5In($column) . " NOT IN ('$hidden'))";
    }

    /** Whether a secondary group counts depends on the console's edition, so the console is asked. */
    public static function mayRead(Agent $agent): bool
    {
        return isset(self::groups()[$agent->groupId]) || \agents_check_access_agent($agent->id, 'AR') === true;
    }

    public static function mayManage(Agent $agent): bool
    {
        // A profile's tags limit it to the modules that have one of them.
        $tags = \users_get_groups(Console::user(), 'AW', false, true)[$agent->groupId]['tags']['agent_edit'] ?? [];
        $isTagged = static fn (): bool => Database::row(
            'SELECT 1 FROM ttag_module WHERE id_agente_modulo = ? AND id_tag IN ' . Database::ids($tags),
            [$agent->module(Agent::RECORD)['id'] ?? -1],
        ) !== null;
        return \agents_check_access_agent($agent->id, 'AW') === true && ($tags === [] || $isTagged());
    }

    /** Group 0 is All, for which `check_acl` would take a right in any one group. */
    public static function has(string $right, int $groupId): bool
    {
        return (bool) \check_acl_restricted_all(Console::user(), $groupId, $right);
    }

    /** A record names its own task, and whoever can send an agent data can write a record. So the task counts too. */
    public static function mayManageTask(Agent $agent, Task $task): bool
    {
        return self::mayManage($agent) && self::has('AW', $task->groupId);
    }

    public static function anywhere(string $right): bool
    {
        return (bool) \check_acl(Console::user(), 0, $right);
    }

    /** By the right that the console asks for an upload, with which one can run anything on the server. */
    public static function isAdministrator(): bool
    {
        return self::anywhere('PM');
    }

    /** To open, save or try a task of the group. Without one, of any. */
    public static function requireManaging(?int $groupId): void
    {
        if (!($groupId === null ? self::anywhere('AW') : self::has('AW', $groupId))) {
            self::refuse("Opening or changing a Playwright task takes the right AW on the task's group.");
        }
    }

    /** @param array{kind: string, name: string, value: string} $grant As in formats/task-form.ts. */
    public static function requireGrant(array $grant): void
    {
        ['kind' => $kind, 'name' => $name, 'value' => $value] = $grant;
        if ($kind === 'file') {
            self::isAdministrator() || self::refuse("Only an administrator can name a file in \"$name\".");
            return;
        }
        $from = $kind === 'credential' ? 'tcredential_store WHERE identifier' : 'talert_templates WHERE id';
        $groupId = Database::row("SELECT id_group FROM $from = ?", [Console::stored($value)])['id_group'] ?? null;
        if ($groupId === null || !\check_acl(Console::user(), $groupId, 'AR')) {
            self::refuse("\"$name\" names a $kind that is gone, or on whose group you have no rights.");
        }
    }

    /** For SQL: the groups on which the user has AW, and group 0, whose alerts and credentials are for everyone. */
    public static function managedGroups(): string
    {
        return Database::ids([0, ...array_keys(\users_get_groups(Console::user(), 'AW', false, true))]);
    }

    /** Logged when the request ends, since the refusal may undo a transaction. */
    private static function refuse(string $why): void
    {
        register_shutdown_function('db_pandora_audit', 'ACL Violation', "Refused: $why");
        throw new Refusal($why, 403);
    }

    /** @return list<string> The md5 of each task's id. What is in group 0, All, anyone may see. */
    private static function hiddenTasks(): array
    {
        static $tasks;
        $groups = Database::ids([0, ...array_keys(self::groups())]);
        return $tasks ??= array_column(
            Database::rows("SELECT MD5(id_rt) AS md5 FROM trecon_task WHERE id_group NOT IN $groups"),
            'md5',
        );
    }

    /**
     * The groups whose agents or reports the user may see. A report can show all that this page does.
     *
     * @return array<int, array<string, mixed>>
     */
    private static function groups(): array
    {
        static $groups;
        return $groups ??= \users_get_groups(Console::user(), 'AR', false, true)
            + \users_get_groups(Console::user(), 'RR', false, true);
    }
}
