package dev.odradek.tools.perf;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.tools.cli.ToolException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Pattern;

/** The values of a load. A value is good until the next is asked for, and every run makes the same ones. */
public interface Payloads {
    byte[] next(long recordNumber);

    /** Random capital letters, which compress as Kafka's do. */
    static Payloads letters(int sizeBytes) {
        if (sizeBytes < 0 || sizeBytes > Runtime.getRuntime().maxMemory() / 4) {
            throw new ToolException(
                    "A record of " + sizeBytes
                            + " bytes cannot be made. Give a size from 0 to a quarter of the heap, which KAFKA_HEAP_OPTS sets.");
        }
        SplittableRandom random = new SplittableRandom(0);
        byte[] value = new byte[sizeBytes];
        return recordNumber -> {
            for (int i = 0; i < value.length; i++) {
                value[i] = (byte) ('A' + random.nextInt(26));
            }
            return value;
        };
    }

    static Payloads counting() {
        return recordNumber -> Long.toString(recordNumber).getBytes(UTF_8);
    }

    static Payloads anyOf(List<byte[]> values) {
        SplittableRandom random = new SplittableRandom(0);
        return recordNumber -> values.get(random.nextInt(values.size()));
    }

    /** The parts of a text file that are not empty. The delimiter is plain text, apart from {@code \n} and {@code \t}. */
    static List<byte[]> read(Path file, String delimiter) {
        if (delimiter.isEmpty()) {
            throw new ToolException("--payload-delimiter is empty. Leave it out to take each line as a record.");
        }
        String text;
        try {
            text = Files.readString(file);
        } catch (CharacterCodingException e) {
            throw new ToolException("The payload file " + file + " is not UTF-8 text.", e);
        } catch (IOException e) {
            throw new ToolException("Cannot read the payload file " + file + ". Check its name and permissions.", e);
        }
        String plain = delimiter.replace("\\n", "\n").replace("\\t", "\t");
        List<byte[]> values = Pattern.compile(plain.equals("\n") ? "\r?\n" : Pattern.quote(plain))
                .splitAsStream(text)
                .filter(part -> !part.isEmpty())
                .map(part -> part.getBytes(UTF_8))
                .toList();
        if (values.isEmpty()) {
            throw new ToolException("The payload file " + file + " holds no record.");
        }
        return values;
    }
}
