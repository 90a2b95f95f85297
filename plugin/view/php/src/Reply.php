<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** What goes back to the browser. */
final class Reply
{
    /** Lets `$serve` answer, and answers for it if it throws. */
    public static function from(callable $serve): void
    {
        try {
            $serve();
        } catch (Refusal $refusal) {
            self::refuse($refusal->getMessage(), $refusal->getCode());
        } catch (\Throwable $thrown) {
            error_log("Playwright transactions: $thrown");
            self::refuse("The console could not answer. The web server's error log says why.", 500);
        }
    }

    /** Someone who has followed a link to a file reads the sentence itself. */
    private static function refuse(string $why, int $status): void
    {
        if (str_starts_with($_SERVER['HTTP_ACCEPT'] ?? '', 'text/html')) {
            self::begin('text/plain; charset=utf-8', $status);
            echo $why;
        } else {
            self::json(['error' => $why], $status);
        }
    }

    public static function encode(mixed $value): string
    {
        return json_encode($value, JSON_THROW_ON_ERROR | JSON_INVALID_UTF8_SUBSTITUTE | JSON_UNESCAPED_SLASHES);
    }

    public static function json(mixed $value, int $status = 200): void
    {
        $json = self::encode($value);
        self::begin('application/json', $status);
        echo $json;
    }

    /** For an address that changes with its content. */
    public static function lasting(string $body, string $type): void
    {
        self::begin("$type; charset=utf-8");
        header('Cache-Control: private, max-age=31536000, immutable');
        header_remove('Pragma');
        echo $body;
    }

    /** Only PNG and JPEG: anyone who can send agent data can fill a module, and an SVG may hold a script. */
    public static function picture(?string $dataUri): void
    {
        if (preg_match('#^data:(image/(?:png|jpeg));base64,#', $dataUri ?? '', $match) !== 1) {
            throw new Refusal('That run has no screenshot, or Pandora has purged it.', 404);
        }
        self::begin($match[1]);
        echo base64_decode(substr($dataUri, strlen($match[0])));
    }

    /** Honours the one form of `Range` that a video player needs in order to seek. */
    public static function file(string $path, string $type): void
    {
        $size = (int) filesize($path);
        $partial = preg_match('/^bytes=([0-9]{1,15})-$/D', $_SERVER['HTTP_RANGE'] ?? '', $match) === 1
            && (int) $match[1] < $size;
        $start = $partial ? (int) $match[1] : 0;
        self::begin($type, $partial ? 206 : 200);
        header('Accept-Ranges: bytes');
        header('Content-Length: ' . ($size - $start));
        header('Content-Disposition: inline; filename="' . basename($path) . '"');
        if ($partial) {
            header(sprintf('Content-Range: bytes %d-%d/%d', $start, $size - 1, $size));
        }
        stream_copy_to_stream(fopen($path, 'rb'), fopen('php://output', 'wb'), $size - $start, $start);
    }

    /** Drops the console's buffers, which may hold a stray notice and would hold a whole trace in memory. */
    private static function begin(string $type, int $status = 200): void
    {
        for ($level = ob_get_level(); $level > 0; $level--) {
            ob_end_clean();
        }
        http_response_code($status);
        header("Content-Type: $type");
        header('X-Content-Type-Options: nosniff');
        header('Cache-Control: no-store');
    }
}
