<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** An agent's past. A run's time is in epoch milliseconds, and the database's times are in seconds. */
final class History
{
    /** A record's times, verdict and interval lie within this length. */
    private const HEAD_LENGTH = 300;
    private const HEAD = '/^\{"v":1,"at":(\d+),"verdict":"([a-z-]+)"(?:,"ms":([\d.]+))?(?:,"since":(\d+))?'
        . '(?:,"until":(\d+))?(?:.*?"task":"\w*","interval":(\d+))?/';

    /** A week of runs a minute apart. The numbers stand in for older ones. */
    private const MAX_RECORDS = 10_080;
    private const MAX_SAMPLES = 200_000;
    private const DAY_SECONDS = 86_400;

    /** The server stores one run's modules one by one, so their times differ by up to this. */
    private const SAME_RUN_SECONDS = 10;
    /** It stores them up to this long after the run's end. */
    private const STORED_WITHIN_SECONDS = 120;
    private const SIGNS = [Agent::STATUS, 'wux:global_time', 'pw:runner_status'];

    /**
     * Enough for a transaction's figures. With `$after`, it has only the runs that were stored from then on.
     *
     * @return array<string, mixed>
     */
    public static function brief(Agent $agent, int $from, int $to, int $after): array
    {
        $kept = Timelines::of($agent, $from, $to);
        $oldest = self::oldestRecord($agent);
        $first = (int) (($kept['stretches'][0]['from'] ?? 0) / 1000);
        // A short period is read run by run while the records reach, which gives the exact times.
        $isRunByRun = $to - $from <= 2 * self::DAY_SECONDS + 2
            && $oldest <= max($from, $first) + self::STORED_WITHIN_SECONDS;
        $skipped = 'TRUE';
        if (!$isRunByRun && $kept['stretches'] !== []) {
            $last = (int) (end($kept['stretches'])['last'] / 1000) + self::STORED_WITHIN_SECONDS;
            $skipped = "(utimestamp < $first OR utimestamp > $last)";
        }
        $column = 'LEFT(datos, ' . self::HEAD_LENGTH . ')';
        $rows = self::records($agent, $column, $after ?: $from, $to + self::STORED_WITHIN_SECONDS, $skipped);
        $heads = [];
        foreach ($rows as $row) {
            if (preg_match(self::HEAD, $row['json'], $match, PREG_UNMATCHED_AS_NULL) === 1) {
                [, $at, $verdict, $ms, $since, $until, $interval] = $match;
                $number = static fn (?string $digits): ?float => $digits === null ? null : (float) $digits;
                $heads[] = [(int) $at, $verdict, $number($ms), $number($since), $number($until), $number($interval)];
            }
        }
        $until = min($to, self::firstOf($rows, $oldest));
        return [
            'heads' => $heads,
            'samples' => $after ? [] : self::samples($agent, self::SIGNS, $from, $until, $skipped),
            'stretches' => $kept['stretches'],
            'histograms' => $isRunByRun ? [] : $kept['histograms'],
            'cursor' => ($rows[0]['utimestamp'] ?? $after) * 1000,
        ];
    }

    /** @return array<string, mixed> */
    public static function full(Agent $agent, int $from, int $after): array
    {
        $rows = self::records($agent, 'datos', $after ?: $from, PHP_INT_MAX, 'TRUE');
        $kinds = [...self::SIGNS, 'wux:phase_status', 'wux:phase_time'];
        $until = self::firstOf($rows, self::oldestRecord($agent));
        return [
            'records' => array_column($rows, 'json'),
            'earlier' => $after ? [] : self::hourly($agent, $from - 7 * self::DAY_SECONDS, $from),
            'samples' => $after ? [] : self::samples($agent, $kinds, $from, $until, 'TRUE'),
            'stretches' => Timelines::of($agent, $from, time() + 1)['stretches'],
            'cursor' => ($rows[0]['utimestamp'] ?? $after) * 1000,
        ];
    }

    /**
     * The record of the run that ended `$at`, and when the server stored it. A record may wait in an outbox for days.
     *
     * @return ?array{json: string, utimestamp: int}
     */
    public static function record(Agent $agent, int $at): ?array
    {
        return Database::row(
            'SELECT datos AS json, utimestamp FROM tagente_datos_string
            WHERE id_agente_modulo = ? AND utimestamp >= ? AND datos LIKE ?
                AND ' . Rights::runCondition('datos') . ' ORDER BY utimestamp',
            [self::recordModule($agent), intdiv($at, 1000) - self::DAY_SECONDS, "{\"v\":1,\"at\":$at,%"],
        );
    }

    /** What `Last error screenshot` held after the run that ended `$at`. It is stored only when it changes. */
    public static function screenshot(Agent $agent, int $at): ?string
    {
        $stored = self::record($agent, $at)['utimestamp'] ?? intdiv($at, 1000);
        $next = Database::row(
            'SELECT utimestamp FROM tagente_datos_string
            WHERE id_agente_modulo = ? AND utimestamp > ? ORDER BY utimestamp',
            [self::recordModule($agent), $stored],
        )['utimestamp'] ?? PHP_INT_MAX;
        $until = $stored + min(self::SAME_RUN_SECONDS, intdiv($next - $stored, 2));
        $picture = Database::row(
            'SELECT datos, utimestamp FROM tagente_datos_string
            WHERE id_agente_modulo = ? AND utimestamp <= ? ORDER BY utimestamp DESC',
            [$agent->module(Agent::SCREENSHOT)['id'] ?? -1, $until],
        );
        // It belongs to the run that was stored with it, whose task the user may have no right to see.
        $isHidden = $picture !== null && Database::row(
            'SELECT 1 FROM tagente_datos_string WHERE id_agente_modulo = ? AND utimestamp BETWEEN ? AND ?
                AND NOT ' . Rights::runCondition('datos'),
            [
                self::recordModule($agent),
                $picture['utimestamp'] - self::SAME_RUN_SECONDS,
                $picture['utimestamp'] + self::SAME_RUN_SECONDS,
            ],
        ) !== null;
        return $isHidden ? null : $picture['datos'] ?? null;
    }

    /**
     * The newest first, back to the last before `$from`, whose result may still have held then.
     *
     * @return list<array{json: string, utimestamp: int}>
     */
    private static function records(Agent $agent, string $column, int $from, int $to, string $condition): array
    {
        $before = Database::row(
            'SELECT MAX(utimestamp) AS at FROM tagente_datos_string WHERE id_agente_modulo = ? AND utimestamp < ?',
            [self::recordModule($agent), $from],
        );
        return Database::rows(
            "SELECT $column AS json, utimestamp FROM tagente_datos_string
            WHERE id_agente_modulo = ? AND utimestamp BETWEEN ? AND ? AND $condition
                AND " . Rights::runCondition('datos') . '
            ORDER BY utimestamp DESC LIMIT ' . self::MAX_RECORDS,
            [self::recordModule($agent), $before['at'] ?? $from, $to],
        );
    }

    /** @return list<string> The first record of each hour. */
    private static function hourly(Agent $agent, int $from, int $to): array
    {
        return array_column(Database::rows(
            'SELECT datos FROM (
                SELECT MIN(utimestamp) AS utimestamp FROM tagente_datos_string
                WHERE id_agente_modulo = ? AND utimestamp BETWEEN ? AND ? GROUP BY utimestamp DIV 3600
            ) firsts JOIN tagente_datos_string USING (utimestamp)
            WHERE id_agente_modulo = ? AND ' . Rights::runCondition('datos'),
            [self::recordModule($agent), $from, $to, self::recordModule($agent)],
        ), 'datos');
    }

    private static function oldestRecord(Agent $agent): int
    {
        $sql = 'SELECT MIN(utimestamp) AS at FROM tagente_datos_string WHERE id_agente_modulo = ?';
        return Database::row($sql, [self::recordModule($agent)])['at'] ?? PHP_INT_MAX;
    }

    /**
     * When the runs begin that are known by their records.
     *
     * @param list<array{utimestamp: int}> $records
     */
    private static function firstOf(array $records, int $oldest): int
    {
        return (count($records) === self::MAX_RECORDS ? end($records)['utimestamp'] : $oldest) - self::SAME_RUN_SECONDS;
    }

    /**
     * The numbers, as module id, time and value. Pandora keeps them longer than text. It stores an unchanged one once a
     * day, so they begin that much earlier.
     *
     * @param list<string> $kinds
     * @return list<array{int, int, float}>
     */
    private static function samples(Agent $agent, array $kinds, int $from, int $until, string $condition): array
    {
        $ids = Database::ids($agent->moduleIds($kinds));
        return $until < $from ? [] : array_map('array_values', Database::rows(
            "SELECT id_agente_modulo, utimestamp * 1000, datos FROM tagente_datos
            WHERE id_agente_modulo IN $ids AND utimestamp BETWEEN ? AND ? AND $condition
            ORDER BY utimestamp DESC LIMIT " . self::MAX_SAMPLES,
            [$from - self::DAY_SECONDS, $until],
        ));
    }

    private static function recordModule(Agent $agent): int
    {
        return $agent->module(Agent::RECORD)['id'] ?? -1;
    }
}
