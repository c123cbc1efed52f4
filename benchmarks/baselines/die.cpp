// The usual contest solution for the die: unsynchronised cin, one string an operation.
#include <iostream>
#include <string>

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    std::string operation;
    for (long long n; std::cin >> n && n;) {
        int top = 1, south = 2, east = 3;
        long long total = 1;
        while (n-- && std::cin >> operation) {
            const int t = top, s = south, e = east;
            switch (operation[0]) {
                case 'N': top = s, south = 7 - t; break;
                case 'S': top = 7 - s, south = t; break;
                case 'E': top = 7 - e, east = t; break;
                case 'W': top = e, east = 7 - t; break;
                case 'R': south = e, east = 7 - s; break;
                case 'L': south = 7 - e, east = s; break;
            }
            total += top;
        }
        std::cout << total << '\n';
    }
}
