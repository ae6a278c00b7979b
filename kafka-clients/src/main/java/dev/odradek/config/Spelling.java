package dev.odradek.config;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the name that a user probably meant. */
public final class Spelling {
    private static final int LETTERS_PER_SLIP = 6;
    private static final int MAX_SLIPS = 3;

    private Spelling() {}

    /** The nearest of {@code names}, if it is near enough. Letter case, separators and word order do not count. */
    public static Optional<String> closest(String typed, Collection<String> names) {
        String wanted = plain(typed);
        int bestSlips = Math.min(MAX_SLIPS, 1 + wanted.length() / LETTERS_PER_SLIP) + 1;
        String best = null;
        for (String name : names) {
            int slips = words(wanted).equals(words(plain(name))) ? 0 : editDistance(wanted, plain(name));
            if (slips < bestSlips) {
                bestSlips = slips;
                best = name;
            }
        }
        return Optional.ofNullable(best);
    }

    /** A sentence to end a message with, leading space included, or nothing if no name is near. */
    public static String suggestion(String typed, Collection<String> names) {
        return closest(typed, names).map(name -> " Did you mean " + name + "?").orElse("");
    }

    private static String plain(String name) {
        return name.strip().toLowerCase(Locale.ROOT).replace('_', '.').replace('-', '.');
    }

    private static List<String> words(String plainName) {
        return Arrays.stream(plainName.split("\\.")).sorted().toList();
    }

    /** A slip is a letter that is wrong, missing or added, or two neighbours that are swapped. */
    private static int editDistance(String from, String to) {
        int[] twoAbove = new int[0];
        int[] above = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int[] row = new int[above.length];
            row[0] = i + 1;
            for (int j = 0; j < to.length(); j++) {
                int replaced = above[j] + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                row[j + 1] = Math.min(replaced, Math.min(above[j + 1], row[j]) + 1);
                if (i > 0 && j > 0 && from.charAt(i) == to.charAt(j - 1) && from.charAt(i - 1) == to.charAt(j)) {
                    row[j + 1] = Math.min(row[j + 1], twoAbove[j - 1] + 1);
                }
            }
            twoAbove = above;
            above = row;
        }
        return above[to.length()];
    }
}
