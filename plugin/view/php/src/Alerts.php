<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/**
 * Who is told about a task. For each action, and each number of failures in a row, there is one set of alert templates,
 * which tasks share. A task names them in three settings, so Pandora itself puts them on each new agent.
 */
final class Alerts
{
    private const SITE = '_alertTemplate_';
    private const MAIL_COMMAND = 1;
    private const MOST_IN_A_ROW = 20;

    /** How long Pandora waits before it tells again of what still lasts. */
    private const REPEAT_SECONDS = 30 * 86_400;

    /** A template is ours while it has this description, followed by its title. */
    private const MADE_HERE = 'Made by the Playwright editor: ';

    /** By the setting's macro. Pandora takes one template for each new module, so each has a module of its own. */
    private const KINDS = [
        self::SITE => [
            'title' => 'site down',
            'module' => 'Global status',
            'type' => 'critical',
            'subjects' => ['Down: _agentalias_', 'Up again: _agentalias_'],
            'text' => '<p>Cause: _moduledata_Failure&#x20;cause_ </p><pre>_moduledescription_</pre>'
                . '<p>_moduledata_Last&#x20;error&#x20;screenshot_ </p>',
        ],
        '_runnerAlertTemplate_' => [
            'title' => 'monitor fault',
            'module' => 'Runner status',
            'type' => 'critical',
            'subjects' => ['Monitor fault: _agentalias_', 'Measuring again: _agentalias_'],
            'text' => "<p>The monitor could not measure, so the site's state is not known.</p>"
                . '<pre>_moduledescription_</pre>',
        ],
        '_silenceAlertTemplate_' => [
            'title' => 'monitor silent',
            'module' => 'Run record',
            'type' => 'unknown',
            'subjects' => ['No results: _agentalias_', 'Results again: _agentalias_'],
            'text' => '<p>No result has come for two intervals. Check the task, and the Discovery server.</p>',
        ],
    ];

    /**
     * @param array<string, string> $values A task's.
     * @return array{to: string, after: int}
     */
    public static function chosenIn(array $values): array
    {
        $row = Database::row(
            'SELECT a.*, t.min_alerts FROM talert_templates t JOIN talert_actions a ON a.id = t.id_alert_action
            WHERE t.id = ? AND t.description = ?',
            [(int) $values[self::SITE], self::description(self::SITE)],
        );
        return ['to' => $row ? self::recipient($row) : '', 'after' => ($row['min_alerts'] ?? 0) + 1];
    }

    /** @return list<string> Without the right to make templates, only those that have them. */
    public static function recipients(): array
    {
        $isUsable = static fn (array $action): bool => Rights::anywhere('LM') || $action['has_templates'];
        return array_keys(array_filter(self::actions(), $isUsable));
    }

    /**
     * The values of the three settings that tell `$to`. What is missing for that is made.
     *
     * @return array<string, string>
     */
    public static function values(string $to, int $after, int $groupId): array
    {
        if ($to === '') {
            return array_fill_keys(array_keys(self::KINDS), '');
        }
        if ($after < 1 || $after > self::MOST_IN_A_ROW) {
            throw new Refusal('Failures in a row must be a whole number from 1 to ' . self::MOST_IN_A_ROW . '.', 422);
        }
        $action = self::actions()[$to] ?? self::mailAction($to, $groupId);
        $values = [];
        foreach (array_keys(self::KINDS) as $macro) {
            $values[$macro] = (string) self::template($macro, $action, $macro === self::SITE ? $after : 1, $groupId);
        }
        return $values;
    }

    /**
     * Takes the alerts of the settings that change off the task's agents. `cover` then adds the new ones.
     *
     * @param array<string, string> $stored
     * @param array<string, string> $changes
     */
    public static function replace(Task $task, array $stored, array $changes): void
    {
        $old = array_intersect_key($stored, $changes, self::KINDS);
        $templates = [...array_values($old), ...array_values(array_intersect_key($changes, self::KINDS))];
        $isOurs = Database::row('SELECT 1 FROM talert_templates t WHERE ' . self::oursAmong($templates)) !== null;
        $mayAssign = Rights::has('LW', $task->groupId) || Rights::has('LM', $task->groupId);
        if ($isOurs && !$mayAssign && $task->agentIds() !== []) {
            throw new Refusal("Changing the alerts of agents that exist takes the right LW on the task's group.", 403);
        }
        self::removeFrom($task, $old);
    }

    /** @param array<string, string> $values */
    public static function removeFrom(Task $task, array $values): void
    {
        Database::change(
            'DELETE am FROM talert_template_modules am JOIN talert_templates t ON t.id = am.id_alert_template
                JOIN tagente_modulo m ON m.id_agente_modulo = am.id_agent_module
            WHERE ' . self::oursAmong(array_intersect_key($values, self::KINDS))
                . ' AND m.id_agente IN ' . Database::ids($task->agentIds()),
        );
    }

    /** Gives each task's agents the alerts that they lack. A paused or manual task is meant to be silent. */
    public static function cover(): void
    {
        foreach (self::KINDS as $macro => $kind) {
            $byTask = array_column(Database::rows(
                'SELECT MD5(task.id_rt) AS task, t.id, task.disabled OR task.interval_sweep = 0 AS is_silent
                FROM trecon_task task JOIN tdiscovery_apps_tasks_macros v ON v.id_task = task.id_rt AND v.macro = ?
                    JOIN talert_templates t ON t.id = CAST(v.value AS UNSIGNED) WHERE t.description = ?',
                [$macro, self::description($macro)],
            ), null, 'task');
            $modules = $byTask === [] ? [] : Database::rows(
                'SELECT r.task, m.id_agente_modulo AS id, GROUP_CONCAT(am.id_alert_template) AS templates
                FROM ' . Task::agentsTable() . ' r JOIN tagente_modulo m USING (id_agente)
                    LEFT JOIN talert_template_modules am ON am.id_agent_module = m.id_agente_modulo
                WHERE m.nombre = ? AND NOT m.delete_pending GROUP BY m.id_agente_modulo, r.task',
                [Console::stored($kind['module'])],
            );
            foreach ($modules as $module) {
                $template = $byTask[$module['task']] ?? null;
                if ($template !== null) {
                    self::assign($template['id'], $module, $kind['type'] !== 'unknown' || !$template['is_silent']);
                }
            }
        }
    }

    /** @param array{id: int, templates: ?string} $module */
    private static function assign(int $template, array $module, bool $isWanted): void
    {
        if ($isWanted !== in_array((string) $template, explode(',', $module['templates'] ?? ''), true)) {
            $sql = $isWanted
                ? 'INSERT IGNORE INTO talert_template_modules SET id_agent_module = ?, id_alert_template = ?'
                : 'DELETE FROM talert_template_modules WHERE id_agent_module = ? AND id_alert_template = ?';
            Database::change($sql, [$module['id'], $template]);
        }
    }

    /** @return array<string, array<string, mixed>> Those of the user's groups, by what the editor calls them. */
    private static function actions(): array
    {
        $actions = Database::rows(
            'SELECT a.*, EXISTS (SELECT 1 FROM talert_templates t WHERE t.id_alert_action = a.id AND t.description = ?)
                AS has_templates
            FROM talert_actions a WHERE a.id_group IN ' . Rights::managedGroups() . ' ORDER BY a.name',
            [self::description(self::SITE)],
        );
        return array_combine(array_map([self::class, 'recipient'], $actions), $actions);
    }

    /** @param array<string, mixed> $action */
    private static function recipient(array $action): string
    {
        $address = Console::plain($action['field1']);
        $name = Console::plain($action['name']);
        return str_starts_with($name, "Playwright: mail to $address (") ? $address : $name;
    }

    /** @return array<string, mixed> */
    private static function mailAction(string $to, int $groupId): array
    {
        $address = '[\w.+\'-]+@[a-z0-9](?:[a-z0-9.-]*[a-z0-9])?';
        if (strlen($to) > 250 || preg_match("/^$address(?:, *$address)*$/Di", $to) !== 1) {
            throw new Refusal('Alert takes mail addresses, with commas between them, or an action of the list.', 422);
        }
        self::requireMaking($groupId);
        $action = [
            'name' => Console::stored("Playwright: mail to $to (group $groupId)"),
            'id_alert_command' => self::MAIL_COMMAND,
            'field1' => Console::stored($to),
            'id_group' => $groupId,
        ];
        Console::audit("Made an alert action that mails $to");
        return ['id' => Database::insert('talert_actions', $action)] + $action;
    }

    /** @param array<string, mixed> $action */
    private static function template(string $macro, array $action, int $after, int $groupId): int
    {
        $row = [
            'description' => self::description($macro),
            'id_alert_action' => $action['id'],
            'min_alerts' => $after - 1,
        ];
        $found = Database::row(
            'SELECT id FROM talert_templates WHERE description = ? AND id_alert_action = ? AND min_alerts = ?
                AND id_group IN ' . Rights::managedGroups(),
            array_values($row),
        );
        if ($found !== null) {
            return $found['id'];
        }
        self::requireMaking($groupId);
        $kind = self::KINDS[$macro];
        $link = '<p><a href="' . \ui_get_full_url(Page::ADDRESS) . '&agent=_agentname_">Open the transaction</a></p>';
        // Another command would take these fields for its own arguments.
        $mail = $action['id_alert_command'] !== self::MAIL_COMMAND ? [] : [
            'field2' => $kind['subjects'][0],
            'field3' => $kind['text'] . $link,
            'field4' => 'text/html',
            'field2_recovery' => $kind['subjects'][1],
            'field3_recovery' => "<p>Since _timestamp_.</p>$link",
            'field4_recovery' => 'text/html',
        ];
        $id = Database::insert('talert_templates', $row + array_map([Console::class, 'stored'], $mail) + [
            'type' => $kind['type'],
            'time_threshold' => self::REPEAT_SECONDS,
            'min_alerts_reset_counter' => 1,
            'recovery_notify' => 1,
            'priority' => 4,
            'id_group' => $groupId,
        ]);
        // The server finds a template by its name, and garbles some characters on the way.
        $to = preg_replace('/[^\w@., -]/', '', self::recipient($action));
        $name = "Playwright: {$kind['title']}" . ($after > 1 ? " $after times" : '') . ", to $to #$id";
        Database::update('talert_templates', ['name' => Console::stored($name)], 'id', $id);
        Console::audit("Made the alert template $name");
        return $id;
    }

    private static function requireMaking(int $groupId): void
    {
        if (!Rights::has('LM', $groupId)) {
            throw new Refusal(
                'A new alert takes the right LM on the group. Choose one from the list, with its number of failures, '
                    . 'or ask an administrator to save this one once in any task of the group.',
                403,
            );
        }
    }

    private static function description(string $macro): string
    {
        return Console::stored(self::MADE_HERE . self::KINDS[$macro]['title']);
    }

    /** @param array<string> $ids */
    private static function oursAmong(array $ids): string
    {
        $start = Console::stored(self::MADE_HERE);
        return 't.id IN ' . Database::ids(array_values($ids)) . " AND t.description LIKE '$start%'";
    }
}
