from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from competition.admin.pages import back, download, show
from competition.models import Competition
from competition.play.editing import remove_student
from competition.play.students import enrol, link, links_csv, renew_link, revoke_link, students_of
from competition.records.roster import read_roster
from competition.site.home import address
from rankers.errors import Problem

_ACTIONS = {
    "revoke": (revoke_link, "{} is signed out everywhere, and has no link."),
    "renew": (renew_link, "{} has a new link. The old one no longer works."),
    "remove": (remove_student, "{} is removed."),
}


class RosterForm(forms.Form):
    students = forms.CharField(
        widget=forms.Textarea({"rows": 6}),
        strip=False,
        help_text="One a line: a name and an address, or either alone. Or paste a spreadsheet.",
    )


def students(request: HttpRequest, competition: Competition) -> HttpResponse:
    for name, (action, message) in _ACTIONS.items():
        if request.POST.get(name, "").isdecimal():
            student = get_object_or_404(students_of(competition), pk=request.POST[name])
            action(student)
            messages.success(request, message.format(student.name))
            return back(competition, "students")
    form = RosterForm(request.POST or None)
    if form.is_valid():
        try:
            added = enrol(competition, read_roster(form.cleaned_data["students"]))
        except Problem as problem:
            form.add_error("students", str(problem))
        else:
            messages.success(request, f"Students added: {added}.")
            return back(competition, "students")
    search = request.GET.get("q", "")
    found = students_of(competition).filter(Q(name__icontains=search) | Q(email__icontains=search))
    page = Paginator(found, 100).get_page(request.GET.get("page"))
    site = address()
    rows = [(student, link(student, site)) for student in page]
    return show(request, competition, "students", form=form, page=page, rows=rows, search=search)


def links(request: HttpRequest, competition: Competition) -> HttpResponse:
    # Excel reads a CSV as UTF-8 only if it starts with a byte-order mark.
    text = "\ufeff" + links_csv(competition, address())
    return download(text, f"{competition.slug}-links.csv", "text/csv")
