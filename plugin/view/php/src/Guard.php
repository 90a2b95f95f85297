<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/**
 * Pandora's Discovery pages let any user who may read open and save any task. This runs before them, and stops
 * such a request for a task of this package.
 */
final class Guard
{
    public static function check(): void
    {
        static $hasChecked = false;
        if ($hasChecked || Request::parameter('wiz') === '' || !function_exists('check_acl')) {
            return;
        }
        $hasChecked = true;
        // The console would swallow an error and carry on to the page.
        $isOurs = Request::parameter('mode') === Console::PACKAGE;
        try {
            $tasks = self::namedTasks();
            $isOurs = $isOurs || $tasks !== [];
            foreach ($tasks as $task) {
                Rights::requireManaging($task->groupId);
            }
            self::watch($tasks);
        } catch (Refusal $refusal) {
            self::stop($refusal->getMessage(), $refusal->getCode());
        } catch (\Throwable $thrown) {
            error_log("Playwright transactions: $thrown");
            if ($isOurs) {
                self::stop("This task cannot be opened. The web server's error log says why.", 500);
            }
        }
    }

    /** @return array<string, Task> By the parameter that names it. Any wizard, and the task list, may be given one. */
    private static function namedTasks(): array
    {
        $tasks = [];
        $inList = Request::parameter('wiz') === 'tasklist' ? ['force'] : [];
        foreach (['id_task', 'task', ...$inList] as $name) {
            $id = Request::parameter($name);
            // The console would read a list, or a text with %, as many tasks.
            if (str_contains($id, '%') || str_starts_with($id, '!') || $id === Request::LIST) {
                throw new Refusal('The address names no single task.', 400);
            }
            $tasks[$name] = Task::withId((int) $id);
        }
        return array_filter($tasks);
    }

    /** @param array<string, Task> $tasks */
    private static function watch(array $tasks): void
    {
        $wizard = Request::parameter('wiz');
        if (Request::parameter('mode') === Console::PACKAGE) {
            if (Request::parameter('id_task') !== '' && !isset($tasks['id_task'])) {
                throw new Refusal('There is no such Playwright task.', 404);
            }
            (new Wizard($tasks['id_task'] ?? null))->intercept();
        } elseif ($tasks !== [] && ($wizard !== 'tasklist' || isset($tasks['id_task']))) {
            throw new Refusal("A Playwright task opens only in its own wizard.", 400);
        } elseif (isset($tasks['task']) && Request::parameter('delete')) {
            Alerts::removeFrom($tasks['task'], (new TaskForm($tasks['task']))->stored);
        }
        register_shutdown_function(static function (): void {
            // The page may have deleted the package.
            if (is_file(__FILE__)) {
                Package::maintain();
            }
        });
    }

    private static function stop(string $why, int $status): void
    {
        http_response_code($status);
        printf(
            '<p role="alert" style="margin: 3em; font-size: 16px">%s <a href="%s"><u>Go to Transactions</u></a></p>',
            htmlspecialchars($why),
            htmlspecialchars(Page::ADDRESS),
        );
        exit;
    }
}
