@NullMarked
package io.icewake.sink.file;

import org.jspecify.annotations.NullMarked;
