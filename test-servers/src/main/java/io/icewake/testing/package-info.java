@NullMarked
package io.icewake.testing;

import org.jspecify.annotations.NullMarked;
