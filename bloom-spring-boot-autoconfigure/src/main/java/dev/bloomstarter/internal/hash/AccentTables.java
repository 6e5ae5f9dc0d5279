package dev.bloomstarter.internal.hash;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

import org.jspecify.annotations.Nullable;

/**
 * What {@link AccentFolding} knows of Unicode. It is written out, because a JDK's own
 * tables grow, and stored keys would be lost if any of it changed.
 */
final class AccentTables {

	// Marks with a combining class in Unicode 14, whatever its collation algorithm skips,
	// and the middle dot, which that skips after an L.
	private static final BitSet IGNORED = ranges("""
			0-8 E-1F 7F-84 86-9F AD B7 300-36F 483-489 591-5BD 5BF 5C1-5C2 5C4-5C5 5C7 600-605 610-61A 61C 640
			64B-65F 670 6D6-6E4 6E7-6E8 6EA-6ED 70F 711 730-74A 7EB-7F3 7FA 7FD 816-819 81B-82D 859-85B 890-891
			898-89F 8CA-903 93C 94D 951-954 981-983 9BC 9CD 9FE A01-A03 A3C A4D A70-A71 A81-A83 ABC ACD AFA-AFF
			B01-B03 B3C B4D B55 B82 BCD C00-C04 C3C C4D C55-C56 C81-C83 CBC CCD D00-D03 D3B-D3C D4D D81-D83 DCA
			E38-E3A E47-E4E EB8-EBA EC8-ECD F18-F19 F35 F37 F39 F3E-F3F F71-F72 F74 F7A-F80 F82-F84 F86-F87 FC6
			1036-103A 108D 135D-135F 1714-1715 1734 17B4-17B5 17C6-17D3 17DD 180A-180F 18A9 1939-193B 1A17-1A18 1A60
			1A74-1A7C 1A7F 1AB0-1ACE 1B00-1B04 1B34 1B44 1B6B-1B73 1B80-1B82 1BAA-1BAB 1BE6 1BF2-1BF3 1C37 1CD0-1CE8
			1CED 1CF2-1CF4 1CF7-1CF9 1DC0-1DFF 200B-200F 202A-202E 2060-2064 2066-206F 20D0-20F0 2CEF-2CF1 2D7F
			2DE0-2DFF 302A-302F 3099-309A A66F-A672 A674-A67D A69E-A69F A6F0-A6F1 A806 A80B A82C A880-A881 A8C4-A8C5
			A8E0-A8F1 A92B-A92D A953 A980-A983 A9B3 A9C0 AAB0 AAB2-AAB4 AAB7-AAB8 AABE-AABF AAC1 AAF6 ABEC-ABED FB1E
			FC5E-FC63 FCF2-FCF4 FE00-FE0F FE20-FE2F FE70-FE74 FE76-FE7F FEFF FF9E-FF9F FFF9-FFFB 101FD 102E0
			10376-1037A 10A0D-10A0F 10A38-10A3A 10A3F 10AE5-10AE6 10D24-10D27 10EAB-10EAC 10F46-10F50 10F82-10F85
			11000-11002 11046 11070 1107F-11082 110B9-110BA 110BD 110CD 11100-11102 11133-11134 11173 11180-11182
			111C0 111C9-111CC 111CF 11234-11237 1123E 112DF 112E9-112EA 11300-11303 1133B-1133C 1134D 11366-1136C
			11370-11374 11442-11446 1145E 114BF-114C3 115BC-115C0 1163D-11640 116AB-116AC 116B6-116B7 1172B
			11837-1183A 1193B-1193E 11943 119DE-119E0 11A33-11A39 11A47 11A96-11A99 11C3C-11C3F 11CB5-11CB6
			11D40-11D45 11D95-11D97 13430-13438 16AF0-16AF4 16B30-16B36 16FE4 16FF0-16FF1 1BC9D-1BC9E 1BCA0-1BCA3
			1CF00-1CF2D 1CF30-1CF46 1D165-1D169 1D16D-1D182 1D185-1D18B 1D1AA-1D1AD 1D242-1D244 1DA00-1DA36
			1DA3B-1DA6C 1DA75 1DA84 1DA9B-1DA9F 1DAA1-1DAAF 1E000-1E006 1E008-1E018 1E01B-1E021 1E023-1E024
			1E026-1E02A 1E130-1E136 1E2AE 1E2EC-1E2EF 1E8D0-1E8D6 1E944-1E94A E0001 E0020-E007F E0100-E01EF
			""");

	// Every code point that Unicode 13 decomposes, and none that it leaves unassigned.
	// Unicode never changes how an assigned one decomposes.
	private static final BitSet DECOMPOSED = ranges("""
			A0-374 37A-37E 384-38A 38C 38E-390 3AA-4F9 587 622-6D3 929-95F 9CB-9CC 9DC-9DD 9DF A33 A36 A59-A5B A5E
			B48 B4B-B4C B5C-B5D B94 BCA-BCC C48 CC0 CC7-CC8 CCA-CCB D4A-D4C DDA-DDE E33 EB3 EDC-EDD F0C-F43 F4D-F69
			F73-F93 F9D-FB9 1026 10FC 1B06-1B43 1D2C-1DBF 1E00-1F15 1F18-1F1D 1F20-1F45 1F48-1F4D 1F50-1F57 1F59
			1F5B 1F5D 1F5F-1F7D 1F80-1FB4 1FB6-1FC4 1FC6-1FD3 1FD6-1FDB 1FDD-1FEF 1FF2-1FF4 1FF6-1FFE 2000-205F
			2070-2071 2074-208E 2090-209C 20A8 2100-2189 219A-232A 2460-2ADC 2C7C-2C7D 2D6F 2E9F-2EF3 2F00-2FD5
			3000-303A 304C-3094 309B-30FF 3131-318E 3192-319F 3200-321E 3220-33FF A69C-A69D A770 A7F8-A7F9 AB5C-AB69
			AC00-D7A3 F900-FA6D FA70-FAD9 FB00-FB06 FB13-FB17 FB1D-FB36 FB38-FB3C FB3E FB40-FB41 FB43-FB44 FB46-FBB1
			FBD3-FD3D FD50-FD8F FD92-FDC7 FDF0-FDFC FE10-FE19 FE30-FE52 FE54-FE66 FE68-FE6B FE70-FE74 FE76-FEFC
			FF01-FFBE FFC2-FFC7 FFCA-FFCF FFD2-FFD7 FFDA-FFDC FFE0-FFE6 FFE8-FFEE 1109A-110AB 1112E-1112F
			1134B-1134C 114BB-114BE 115BA-115BB 11938 1D15E-1D1C0 1D400-1D454 1D456-1D49C 1D49E-1D49F 1D4A2
			1D4A5-1D4A6 1D4A9-1D4AC 1D4AE-1D4B9 1D4BB 1D4BD-1D4C3 1D4C5-1D505 1D507-1D50A 1D50D-1D514 1D516-1D51C
			1D51E-1D539 1D53B-1D53E 1D540-1D544 1D546 1D54A-1D550 1D552-1D6A5 1D6A8-1D7CB 1D7CE-1D7FF 1EE00-1EE03
			1EE05-1EE1F 1EE21-1EE22 1EE24 1EE27 1EE29-1EE32 1EE34-1EE37 1EE39 1EE3B 1EE42 1EE47 1EE49 1EE4B
			1EE4D-1EE4F 1EE51-1EE52 1EE54 1EE57 1EE59 1EE5B 1EE5D 1EE5F 1EE61-1EE62 1EE64 1EE67-1EE6A 1EE6C-1EE72
			1EE74-1EE77 1EE79-1EE7C 1EE7E 1EE80-1EE89 1EE8B-1EE9B 1EEA1-1EEA3 1EEA5-1EEA9 1EEAB-1EEBB 1F100-1F190
			1F200-1F202 1F210-1F23B 1F240-1F248 1F250-1F251 1FBF0-1FBF9 2F800-2FA1D
			""");

	// Each word is a letter that does not decompose, then what collations take it for.
	private static final String LATIN_GREEK_CYRILLIC = """
			ÆAE ÐD ØO ßs æae ðd øo ĐD đd ĦH ħh ŁL łl ŒOE œoe ƍzw ƾts ȸdb ȹqp ʣdz ʤdʒ ʥdʑ ʦts ʧtʃ ʨtɕ ʩfŋ ʪls
			ʫlz ͺι ϏΚΑΙ ϗκαι ҐГ ґг ᴈɜ ᵎᴉ ᵹg ᵺth ẞS ỺLL ỻll ꙨО ꙩо ꙪО ꙫо ꙬО ꙭо ꙮо ꚘО ꚙо ꚚО ꚛо ꜨTZ ꜩtz ꜲAA ꜳaa
			ꜴAO ꜵao ꜶAU ꜷau ꜸAV ꜹav ꜺAV ꜻav ꜼAY ꜽay ꝎOO ꝏoo ꝚR ꝛr ꝠVY ꝡvy ꝹD ꝺd ꝻF ꝼf ꝽG ꞂR ꞃr ꞄS ꞅs ꞆT ꞇt
			ꞚA ꞛa ꞜO ꞝo ꞞU ꞟu ꞠG ꞡg ꞢK ꞣk ꞤN ꞥn ꞦR ꞧr ꞨS ꞩs ꟀA ꟁa ꟂW ꟃw Ꟑꟑ Ꟗꟗ ꟘS ꟙs ꟲc ꟳf ꟴq ꭦdʐ ꭧtʂ ↅ6
			""";

	private static final String HEBREW = """
			\u05DB\u05DA \u05DE\u05DD \u05E0\u05DF \u05E4\u05E3 \u05E6\u05E5 \u05EF\u05D9\u05D4\u05D5\u05D4
			\u05F0\u05D5\u05D5 \u05F1\u05D5\u05D9 \u05F2\u05D9\u05D9
			""";

	private static final String SMALL_KANA = """
			ぁあ ぃい ぅう ぇえ ぉお っつ ゃや ゅゆ ょよ ゎわ ゕか ゖけ ㇰく ㇱし ㇲす ㇳと ㇴぬ ㇵは ㇶひ ㇷふ
			ㇸへ ㇹほ ㇺむ ㇻら ㇼり ㇽる ㇾれ ㇿろ
			""";

	private static final BitSet ZEROS = ranges("""
			660 6F0 7C0 966 9E6 A66 AE6 B66 BE6 C66 CE6 D66 DE6 E50 ED0 F20 1040 1090 17E0 1810 1946 19D0 1A80 1A90
			1B50 1BB0 1C40 1C50 A620 A8D0 A900 A9D0 A9F0 AA50 ABF0
			""");

	private static final int KATAKANA_OFFSET = 'ア' - 'あ';

	private static final Map<Integer, String> REPLACEMENTS = replacements();

	private AccentTables() {
	}

	static boolean isIgnored(int codePoint) {
		return IGNORED.get(codePoint);
	}

	static boolean isDecomposed(int codePoint) {
		return DECOMPOSED.get(codePoint);
	}

	static @Nullable String replacement(int codePoint) {
		return REPLACEMENTS.get(codePoint);
	}

	private static Map<Integer, String> replacements() {
		Map<Integer, String> replacements = new HashMap<>();
		for (String word : words(LATIN_GREEK_CYRILLIC + HEBREW + SMALL_KANA)) {
			replacements.put(word.codePointAt(0), word.substring(1));
		}
		for (int kana = 'ぁ'; kana <= 'ゖ'; kana++) {
			replacements.put(kana + KATAKANA_OFFSET, replacements.getOrDefault(kana, Character.toString(kana)));
		}
		ZEROS.stream().forEach((zero) -> {
			for (int digit = 0; digit < 10; digit++) {
				replacements.put(zero + digit, Integer.toString(digit));
			}
		});
		return replacements;
	}

	private static BitSet ranges(String text) {
		BitSet codePoints = new BitSet();
		for (String range : words(text)) {
			String[] ends = range.split("-", -1);
			codePoints.set(Integer.parseInt(ends[0], 16), Integer.parseInt(ends[ends.length - 1], 16) + 1);
		}
		return codePoints;
	}

	private static String[] words(String text) {
		return text.strip().split("\\s+", -1);
	}

}
