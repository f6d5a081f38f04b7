// What every game's library offers. It follows the game's `Game`, `tables` and `net`.
#pragma once

extern "C" {

int count_seats(Stream, int variant, int* seats, int* seat_bytes) {
    *seat_bytes = sizeof(Seat);
    return count_warps<play_games<Game>>(Game::spare_bytes(variant), seats);
}

int play(Stream stream, Seat* seats, int count, Style style, Log log, uint32_t duration) {
    return launch<play_games<Game>>(stream, count, Game::spare_bytes(style.variant), seats, style,
                                    log, duration);
}

int load_tables(Stream stream, const void* bytes, int size) {
    return upload(stream, tables, bytes, size);
}

int load_net(Stream stream, const void* bytes, int size) {
    return upload(stream, net, bytes, size);
}
}
