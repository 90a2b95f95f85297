<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** The files in which the runner keeps each transaction's months, as formats/timeline-file.ts describes. */
final class Timelines
{
    private const DAY_SECONDS = 86_400;

    /**
     * What touches the period, which is in epoch seconds. A day's times count if most of the day lies within it.
     *
     * @return array{stretches: list<array<string, mixed>>, histograms: list<object>}
     */
    public static function of(Agent $agent, int $from, int $to): array
    {
        [$stretches, $histograms] = [[], []];
        // The result of a run may hold into the next month.
        $month = (new \DateTimeImmutable("@$from"))->modify('midnight first day of last month');
        for (; $agent->module(Agent::RECORD) && $month->getTimestamp() <= $to; $month = $month->modify('+1 month')) {
            $file = self::read($agent, $month->format('Y-m'));
            foreach ($file['stretches'] ?? [] as $stretch) {
                $isRetired = ($stretch['result'] ?? '') === 'retired';
                if ((($stretch['until'] ?? 0) > $from * 1000 || $isRetired) && ($stretch['from'] ?? INF) < $to * 1000) {
                    $stretches[] = $stretch;
                }
            }
            foreach ($file['days'] ?? [] as $day => $histogram) {
                $start = (int) $day * self::DAY_SECONDS;
                $end = min($start + self::DAY_SECONDS, time());
                if (2 * (min($end, $to) - max($start, $from)) > min($end - $start, $to - $from)) {
                    $histograms[] = (object) $histogram;
                }
            }
        }
        return ['stretches' => $stretches, 'histograms' => $histograms];
    }

    /** @return ?array<string, mixed> */
    private static function read(Agent $agent, string $month): ?array
    {
        if (preg_match('/^a[0-9a-f]{32}$/D', $agent->name) !== 1) {
            return null;
        }
        $file = json_decode(KeptRuns::read("timeline-$month", "$agent->name.json") ?? '', true);
        $isKnown = ($file['v'] ?? 0) === 1 && is_array($file['stretches'] ?? null) && is_array($file['days'] ?? null);
        return $isKnown ? $file : null;
    }
}
