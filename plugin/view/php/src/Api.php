<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** The page's requests. browser/api.ts has the shape of each answer. */
final class Api
{
    public static function serve(): void
    {
        match (Request::text('action', '[a-z-]+')) {
            'script' => Page::sendScript('script'),
            'code-editor' => Page::sendScript('code-editor'),
            'list' => Reply::json(Transactions::list()),
            'summaries' => Reply::json(Transactions::summaries()),
            'transaction' => Reply::json(self::transaction(self::agent())),
            'run' => Reply::json(History::record(self::agent(), Request::number('run'))['json'] ?? null),
            'progress' => Reply::json(self::progress(self::agent())),
            'file' => KeptRuns::sendFile(self::agent()),
            'store-trouble' => Reply::json(KeptRuns::trouble(self::agent())),
            'delete-files' => Reply::json(KeptRuns::delete(self::agent())),
            'run-now' => Reply::json(self::runNow(self::agent())),
            'menu' => Reply::json(self::changeMenu()),
            default => throw new Refusal('This page is older than the package. Reload it.', 400),
        };
    }

    private static function agent(): Agent
    {
        Rights::requireReading();
        return Agents::named(Request::text('agent', '.{1,600}'));
    }

    /** @return array<string, mixed> */
    private static function transaction(Agent $agent): array
    {
        $task = Task::withMd5($agent->taskMd5());
        return Transactions::past($agent) + [
            'kept' => KeptRuns::of($agent),
            'mayManage' => Rights::mayManage($agent),
            'task' => $task !== null && Rights::mayManageTask($agent, $task) ? $task : null,
        ];
    }

    /** @return array<string, mixed> */
    private static function progress(Agent $agent): array
    {
        return ['state' => self::managedTask($agent)->state, 'record' => $agent->module(Agent::RECORD)['value']];
    }

    /** @return array<string, mixed> */
    private static function runNow(Agent $agent): array
    {
        Request::requireCsrfToken();
        $now = Transactions::now();
        $forced = self::managedTask($agent)->force();
        // Read anew: a run may have ended between the first reading and the task's.
        $record = Agents::named($agent->name)->module(Agent::RECORD)['value'];
        return ['forced' => $forced, 'record' => $record, 'now' => $now];
    }

    private static function managedTask(Agent $agent): Task
    {
        $task = Task::withMd5($agent->taskMd5());
        if ($task === null || !Rights::mayManageTask($agent, $task)) {
            throw new Refusal('This transaction has no task in this console that you may manage.', 403);
        }
        return $task;
    }

    private static function changeMenu(): bool
    {
        Request::requireCsrfToken();
        if (!Rights::isAdministrator()) {
            throw new Refusal('Only an administrator may change the menu.', 403);
        }
        Menu::set(Request::text('added', 'true|false') === 'true');
        return Menu::isAdded();
    }
}
