// Snakes and ladders with chained slides and no count line: snakes [MAP PLAY].
// By default it sweeps once, as far as the contest's limits allow, and reads with fscanf.
//   -DFREAD    reads with a hand-written buffer
//   -DRESWEEP  sweeps again for each scenario, as most contest solutions do
#include <algorithm>
#include <cstdio>
#include <utility>
#include <vector>

using Link = std::pair<int, int>;
enum Fate : char { GOES_ON, WINS, LOSES };

#ifdef FREAD
static int next_byte(FILE* file) {
    static char buffer[1 << 16];
    static size_t at, size;
    static FILE* current;
    if (file != current || at == size) {
        current = file, at = 0, size = fread(buffer, 1, sizeof buffer, file);
        if (!size) return EOF;
    }
    return buffer[at++];
}

static bool read(FILE* file, int& number) {
    int c;
    while ((c = next_byte(file)) != EOF && c < '0') {}
    if (c == EOF) return false;
    for (number = 0; c >= '0'; c = next_byte(file)) number = 10 * number + c - '0';
    return true;
}
#else
static bool read(FILE* file, int& number) { return fscanf(file, "%d", &number) == 1; }
#endif

struct Sweep {
    const std::vector<Link>&ladders, &snakes;
    std::vector<char> now, next;
    std::vector<Fate> fates{GOES_ON};

    Sweep(int cells, const std::vector<Link>& ladders, const std::vector<Link>& snakes)
        : ladders(ladders), snakes(snakes), now(cells + 1), next(cells + 1) {
        now[1] = 1;
    }

    Fate at(size_t total) {
        while (fates.size() <= total) {
            std::copy(now.begin(), now.end() - 1, next.begin() + 1);
            for (auto [foot, top] : ladders) next[top] |= now[foot];
            for (auto [head, tail] : snakes) next[tail] |= next[head];  // highest head first
            for (auto [head, tail] : snakes) next[head] = 0;
            now.swap(next);
            const bool lasts = std::find(now.begin(), now.end(), 1) != now.end();
            fates.push_back(now.back() ? WINS : lasts ? GOES_ON : LOSES);
        }
        return fates[total];
    }
};

int main(int argc, char** argv) {
    FILE* map = fopen(argc > 2 ? argv[1] : "Map.txt", "r");
    FILE* play = fopen(argc > 2 ? argv[2] : "Play.txt", "r");
    int n, m, k, l;
    if (!map || !play || !read(map, n) || !read(map, m) || !read(map, k) || !read(map, l)) return 2;
    std::vector<Link> ladders(k), snakes(l);
    for (auto* links : {&ladders, &snakes})
        for (auto& [a, b] : *links) read(map, a), read(map, b);
    std::sort(snakes.rbegin(), snakes.rend());

#ifndef RESWEEP
    Sweep sweep(n * m, ladders, snakes);
    sweep.at(6000);
#endif
    const char* names[] = {"First", "Second"};
    std::vector<int> rolls;
    for (int b; read(play, b);) {
#ifdef RESWEEP
        Sweep sweep(n * m, ladders, snakes);
#endif
        rolls.resize(2 * b);
        for (int& roll : rolls) read(play, roll);
        const char* verdict = nullptr;
        int totals[2] = {0, 0};
        for (int turn = 0; turn < 2 * b && !verdict; ++turn) {
            const int player = turn % 2;
            const Fate fate = sweep.at(totals[player] += rolls[player * b + turn / 2]);
            if (fate != GOES_ON) verdict = names[fate == WINS ? player : 1 - player];
        }
        puts(verdict ? verdict : "None");
    }
}
