package dev.odradek.codegen;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One {@code .msg} file: an API with its request and response, or a stored record.
 *
 * @param apiKey null for a stored record
 */
record Definition(
        String name, String about, @Nullable Integer apiKey, Versions versions, Versions flexible, List<Body> bodies) {

    /** One generated class: its own fields, and the structs nested in it by name. */
    record Body(String className, List<Field> fields, Map<String, List<Field>> structs) {}
}
