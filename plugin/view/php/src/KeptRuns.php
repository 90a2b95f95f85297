<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** The run store, laid out as formats/kept-runs.ts describes. */
final class KeptRuns
{
    /** The names that each kind's file may have. */
    private const FILES = [
        'details' => ['details.json'],
        'screenshot' => ['screenshot.png'],
        'last-good' => ['last-good.jpg', 'last-good.png'],
        'error-context' => ['error-context.md'],
        'trace' => ['trace.zip'],
        'video' => ['video.webm'],
    ];

    /** The other kinds hold the test's source or all that the site sent, so they are for those who may manage it. */
    private const FOR_READERS = ['details', 'screenshot', 'last-good'];

    private const TYPES = [
        'json' => 'application/json',
        'png' => 'image/png',
        'jpg' => 'image/jpeg',
        'md' => 'text/plain; charset=utf-8',
        'zip' => 'application/zip',
        'webm' => 'video/webm',
    ];

    /** @return list<array{record: string, files: list<string>}> */
    public static function of(Agent $agent): array
    {
        $runs = [];
        foreach (self::folders($agent) as $folder) {
            $record = self::fileIn($folder, 'record.json');
            if ($record !== null) {
                $isKept = static fn (array $names): bool => self::fileIn($folder, ...$names) !== null;
                $runs[] = [
                    'record' => (string) file_get_contents($record, length: 16_000),
                    'files' => array_keys(array_filter(self::FILES, $isKept)),
                ];
            }
        }
        return $runs;
    }

    public static function sendFile(Agent $agent): void
    {
        $kind = Request::text('kind', implode('|', array_keys(self::FILES)));
        if (!in_array($kind, self::FOR_READERS, true) && !Rights::mayManage($agent)) {
            throw new Refusal("That file holds the test's source, so it takes the right to manage the agent.", 403);
        }
        $at = Request::number('run');
        $folder = self::folders($agent)[$at] ?? null;
        $path = $folder === null ? null : self::fileIn($folder, ...self::FILES[$kind]);
        match (true) {
            $path !== null => Reply::file($path, self::TYPES[pathinfo($path, PATHINFO_EXTENSION)]),
            $kind === 'screenshot' => Reply::picture(History::screenshot($agent, $at)),
            default => throw new Refusal(
                "That file is no longer kept. Only an incident's first and latest failure keep theirs, for 30 days.",
                404,
            ),
        };
    }

    /** Why the console can show no kept run of the agent's task, if that is so. */
    public static function trouble(Agent $agent): ?string
    {
        $folder = self::taskFolder($agent);
        if ($folder === null || (is_dir($folder) && is_readable($folder))) {
            return null;
        }
        $root = dirname(self::root());
        return file_exists($folder)
            ? "The web server may not read this task's files. Give $root the web server's group."
            : "The console finds no files of this task. If the task runs on another host, share $root with it.";
    }

    /** Empties the folder of each of the agent's runs, which the task's next run then removes. */
    public static function delete(Agent $agent): bool
    {
        Request::requireCsrfToken();
        $task = Task::withMd5($agent->taskMd5());
        if (!($task === null ? Rights::mayManage($agent) : Rights::mayManageTask($agent, $task))) {
            throw new Refusal('Only those who may manage the task can delete its files.', 403);
        }
        $folders = array_filter(self::folders($agent), static fn (string $run): bool => !self::isLinked($run));
        $writable = array_filter($folders, 'is_writable');
        foreach ($writable as $folder) {
            array_map('unlink', array_filter(array_map(
                static fn (string $name): ?string => self::fileIn($folder, $name),
                scandir($folder),
            )));
        }
        Console::audit("Deleted the kept runs of agent #$agent->id");
        if ($writable !== $folders) {
            throw new Refusal('The web server may not delete some files. Try again after the next run.', 409);
        }
        return true;
    }

    /** A file in a folder of the store that is no task's. */
    public static function read(string $folder, string $name): ?string
    {
        $path = self::fileIn(self::root() . "/$folder", $name);
        return $path === null ? null : (string) file_get_contents($path);
    }

    private static function root(): string
    {
        return Console::plain(Console::setting('remote_config')) . '/discovery/tmp/playwright/.incidents';
    }

    /** A kept run holds the record and the screenshot, so it is for those who may see both modules. */
    private static function taskFolder(Agent $agent): ?string
    {
        $task = $agent->taskMd5();
        return $task === null || $agent->module(Agent::SCREENSHOT) === null ? null : self::root() . "/$task";
    }

    /** @return array<int, string> By the run's time. */
    private static function folders(Agent $agent): array
    {
        $parent = self::taskFolder($agent);
        $folders = [];
        foreach ($parent !== null && is_dir($parent) && is_readable($parent) ? scandir($parent) : [] as $name) {
            $isRun = preg_match('/^(a[0-9a-f]{32})-[0-9]+-([0-9]+)(?:-[a-z0-9-]+)?$/D', $name, $match) === 1;
            if ($isRun && $match[1] === $agent->name) {
                $folders[(int) $match[2]] = "$parent/$name";
            }
        }
        return $folders;
    }

    /** The first of these that is there. Never through a link, which could lead to any file of the web server's. */
    private static function fileIn(string $folder, string ...$names): ?string
    {
        foreach (self::isLinked($folder) ? [] : $names as $name) {
            if (!is_link("$folder/$name") && is_file("$folder/$name") && is_readable("$folder/$name")) {
                return "$folder/$name";
            }
        }
        return null;
    }

    /** Not by `realpath`, whose answers PHP keeps from one request to the next. */
    private static function isLinked(string $folder): bool
    {
        return is_link($folder) || is_link(dirname($folder)) || is_link(self::root());
    }
}
