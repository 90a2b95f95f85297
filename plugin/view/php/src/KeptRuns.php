<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** The evidence that the runner keeps of each incident, laid out as formats/kept-runs.ts describes. */
final class KeptRuns
{
    /** Each kind's file and media type. */
    public const FILES = [
        'screenshot' => ['screenshot.png', 'image/png'],
        'error-context' => ['error-context.md', 'text/plain; charset=utf-8'],
        'trace' => ['trace.zip', 'application/zip'],
        'video' => ['video.webm', 'video/webm'],
    ];

    /** @return list<array{record: string, files: list<string>}> */
    public static function of(Agent $agent): array
    {
        $runs = [];
        foreach (self::folders($agent) as $folder) {
            $record = self::fileIn($folder, 'record.json');
            if ($record !== null) {
                $isKept = static fn (array $file): bool => self::fileIn($folder, $file[0]) !== null;
                $runs[] = [
                    'record' => (string) file_get_contents($record, length: 16_000),
                    'files' => array_keys(array_filter(self::FILES, $isKept)),
                ];
            }
        }
        return $runs;
    }

    public static function file(Agent $agent, int $at, string $kind): ?string
    {
        $folder = self::folders($agent)[$at] ?? null;
        return $folder === null ? null : self::fileIn($folder, self::FILES[$kind][0]);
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

    /** @return array<int, string> By the run's time. */
    private static function folders(Agent $agent): array
    {
        $task = $agent->taskMd5();
        // The evidence holds the record and the screenshot, so it is for those who may see both modules.
        if ($task === null || $agent->module(Agent::SCREENSHOT) === null) {
            return [];
        }
        $parent = self::root() . "/$task";
        $folders = [];
        foreach (is_dir($parent) && is_readable($parent) ? scandir($parent) : [] as $name) {
            if (preg_match('/^(a[0-9a-f]{32})-[0-9]+-([0-9]+)$/D', $name, $match) === 1 && $match[1] === $agent->name) {
                $folders[(int) $match[2]] = "$parent/$name";
            }
        }
        return $folders;
    }

    /** Null also if a link is on the way, since it could lead to any file that the web server can read. */
    private static function fileIn(string $folder, string $name): ?string
    {
        $path = "$folder/$name";
        // Not by `realpath`, whose answers PHP keeps from one request to the next.
        $links = array_filter(array_unique([$path, $folder, dirname($folder), self::root()]), 'is_link');
        return $links === [] && is_file($path) && is_readable($path) ? $path : null;
    }
}
