<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** The installed package: its definition, its program, and the upkeep that only the console can do for it. */
final class Package
{
    private const FOLDER = __DIR__ . '/../..';

    private const GUARD_LOADERS = [
        'guard-loader.php' => 'extensions/playwright_guard.php',
        'wizard-loader.php' => 'godmode/wizards/PlaywrightGuard.class.php',
    ];

    /** The folder that the console shares with the server. */
    public static function spool(): string
    {
        return Console::plain(Console::setting('remote_config'));
    }

    /** @return array<string, array<string, mixed>> */
    public static function definition(): array
    {
        return parse_ini_file(self::FOLDER . '/discovery_definition.ini', true, INI_SCANNER_TYPED);
    }

    /**
     * Runs a command of the console's copy of the program, which takes and gives JSON.
     *
     * @param array<string, mixed> $request
     * @return array<string, mixed>
     */
    public static function ask(string $command, array $request): array
    {
        $streams = [['pipe', 'r'], ['pipe', 'w'], ['redirect', 1]];
        $environment = ['PANDORA_PLAYWRIGHT_SPOOL' => self::spool()] + getenv();
        $process = proc_open([self::FOLDER . '/pandora_playwright', $command], $streams, $pipes, null, $environment);
        // A program that could not start reads nothing.
        @fwrite($pipes[0], Reply::encode($request));
        fclose($pipes[0]);
        $output = (string) stream_get_contents($pipes[1]);
        if (proc_close($process) !== 0) {
            $remedy = 'The web server must be allowed to run ' . realpath(self::FOLDER) . '/pandora_playwright.';
            throw new Refusal("The package's program failed. $remedy " . substr($output, 0, 300), 500);
        }
        return json_decode($output, true, flags: JSON_THROW_ON_ERROR);
    }

    /** False if the web server may not write a part of it. */
    public static function installGuard(): bool
    {
        $isWhole = true;
        foreach (self::GUARD_LOADERS as $source => $place) {
            $loader = Console::setting('homedir') . "/$place";
            if (!is_file($loader) && @copy(self::FOLDER . "/view/$source", $loader)) {
                Console::audit("Installed the guard of the Playwright wizard, $place");
            }
            $isWhole = $isWhole && is_file($loader);
        }
        return $isWhole;
    }

    /** Brings into line all that follows from the tasks. It is safe at any time, and is done after each change. */
    public static function maintain(): void
    {
        self::protectPrograms();
        Trials::removeAbandoned();
        Alerts::cover();
        Transactions::note();
        self::listTasks();
    }

    /** The upload leaves both copies of each program writable by every local user. */
    private static function protectPrograms(): void
    {
        foreach ([self::FOLDER, self::spool() . '/discovery/' . Console::PACKAGE] as $folder) {
            foreach (["$folder/pandora_playwright", "$folder/password_encrypter", $folder] as $path) {
                if (file_exists($path) && (fileperms($path) & 0002) !== 0) {
                    @chmod($path, fileperms($path) & ~0022);
                }
            }
        }
    }

    /** Tells the runner which tasks there are, so that a new one can take over the agents of a deleted one. */
    private static function listTasks(): void
    {
        $path = self::spool() . '/discovery/' . Console::PACKAGE . '.tasks.json';
        $json = Reply::encode(['version' => 1, 'data' => array_column(Task::all(), 'id')]);
        $draft = "$path." . getmypid();
        if (@file_get_contents($path) !== $json && @file_put_contents($draft, $json)) {
            rename($draft, $path);
        }
    }
}
